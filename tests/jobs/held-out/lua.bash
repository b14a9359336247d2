# Lua parses a list and writes JSON, with modules from other packages.
packages=(lua5.4 lua-lpeg lua-cjson)
programs=(lua5.4)
expected='["apple","pear"]'

job() {
	cat >words.lua <<-'END'
		local words = require("re").match("apple, pear", "{| {%a+} (', ' {%a+})* |}")
		print(require("cjson").encode(words))
	END
	run lua5.4 words.lua
}
