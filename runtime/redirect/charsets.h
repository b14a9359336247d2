/* glibc's conversion modules. */
#pragma once

/* Shows glibc the bundle's modules. It reads its list of them once, at the first iconv_open or the
 * first locale other than "C", so this must come before either. It keeps errno. */
void charsets_introduce(void);
