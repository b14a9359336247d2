# Bison makes a parser from its skeletons, through m4. The parser then runs on the host.
packages=(bison gcc libc6-dev)
programs=(bison)
expected='sum 6'

job() {
	cat >sum.y <<-'END'
		%{
		#include <stdio.h>
		int yylex(void);
		void yyerror(const char *message) { puts(message); }
		%}
		%token DIGIT
		%%
		line: sum { printf("sum %d\n", $1); };
		sum: DIGIT | sum DIGIT { $$ = $1 + $2; };
		%%
		int yylex(void) { return ++yylval <= 3 ? DIGIT : 0; }
		int main(void) { return yyparse(); }
	END
	run bison -o sum.c sum.y
	gcc -o sum sum.c
	./sum
}
