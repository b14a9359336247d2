import java.nio.charset.StandardCharsets;

/** Prints a CRC that native code computes, and then has a second JVM do the same. */
public class Checksum {
    private static native long crc(byte[] data);

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("checksum");
        System.out.println(Long.toHexString(crc(arguments[0].getBytes(StandardCharsets.UTF_8))));
        if (arguments.length > 1) {
            String java = System.getProperty("java.home") + "/bin/java";
            String jar = System.getProperty("java.class.path");
            System.exit(new ProcessBuilder(java, "-jar", jar, arguments[1]).inheritIO().start().waitFor());
        }
    }
}
