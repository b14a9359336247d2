# Ruby uses standard modules, some with C extensions.
packages=(ruby)
programs=(ruby)
expected='{"size":3'

job() {
	cat >convert.rb <<-'END'
		require "digest"
		require "json"
		require "yaml"
		list = YAML.safe_load("[one, two, three]")
		puts JSON.generate(size: list.size, hash: Digest::SHA256.hexdigest(list.join))
	END
	run ruby convert.rb
}
