# Java measures a text and draws it, without a display.
packages=(default-jdk-headless fonts-dejavu-core libharfbuzz0b)
programs=(java)
expected='Packed text'

job() {
	cat >Label.java <<-'END'
		import java.awt.*;
		import java.awt.image.BufferedImage;
		public class Label {
			public static void main(String[] arguments) throws Exception {
				var image = new BufferedImage(300, 80, BufferedImage.TYPE_INT_RGB);
				var pen = image.createGraphics();
				pen.setFont(new Font("SansSerif", Font.PLAIN, 32));
				System.out.println("width " + pen.getFontMetrics().stringWidth("Packed text"));
				pen.drawString("Packed text", 20, 50);
				javax.imageio.ImageIO.write(image, "png", new java.io.File("label.png"));
			}
		}
	END
	javac Label.java
	run java -Djava.awt.headless=true Label
	pixels label.png
	text_in label.png
}
