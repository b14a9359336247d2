/** Cubes numbers on the GPU, and checks them. */
public class Cubes {
	private static native void cube(int[] numbers);

	public static void main(String[] arguments) {
		System.loadLibrary("cubes");
		int[] numbers = java.util.stream.IntStream.range(0, 1000).toArray();
		cube(numbers);
		for (int i = 0; i < numbers.length; i++)
			if (numbers[i] != i * i * i)
				throw new AssertionError("the cube of " + i + " is not " + numbers[i]);
		System.out.println("the kernel's result matches the CPU");
	}
}
