# GnuPG makes a key, signs and verifies, through the agent that it starts.
packages=(gpg gpg-agent)
programs=(gpg)
expected='Packed message'

job() {
	echo 'Packed message' >message
	run gpg --batch --passphrase '' --quick-generate-key user@example.org ed25519
	run gpg --batch --sign message
	run gpg --batch --decrypt message.gpg
}
