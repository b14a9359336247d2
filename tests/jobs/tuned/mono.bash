# Mono runs an assembly that uses LINQ and XML.
packages=(mono-runtime mono-mcs libmono-system-xml4.0-cil)
programs=(mono)
expected='total 12'

job() {
	cat >Total.cs <<-'END'
		using System.Linq;
		using System.Xml;
		class Total {
			static void Main() {
				var list = new XmlDocument();
				list.LoadXml("<list><n>5</n><n>7</n></list>");
				var numbers = list.SelectNodes("//n").Cast<XmlNode>().Select(n => int.Parse(n.InnerText));
				System.Console.WriteLine("total " + numbers.Sum());
			}
		}
	END
	mcs Total.cs
	run mono Total.exe
}
