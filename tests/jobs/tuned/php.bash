# PHP uses extensions that its configuration loads, and the time zones.
packages=(php-cli php-mbstring php-xml)
programs=(php)
expected='GRÜSSE at 09:00'

job() {
	cat >greet.php <<-'END'
		<?php
		$note = simplexml_load_string('<note>grüße</note>');
		$time = (new DateTime('@0'))->setTimezone(new DateTimeZone('Asia/Tokyo'));
		echo mb_strtoupper((string) $note), ' at ', $time->format('H:i'), "\n";
	END
	run php greet.php
}
