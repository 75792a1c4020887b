package dev.paceproof.cli.demo.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;

/** Reads as much of a GGUF file's metadata as tells how it is quantized. Numbers in it are little-endian. */
final class GgufHeader {
    private static final byte[] MAGIC = "GGUF".getBytes(UTF_8);
    private static final byte[] FILE_TYPE_KEY = "general.file_type".getBytes(UTF_8);
    /** llama.cpp's numbers for F32, F16, Q8_0, Q5_0, Q5_1, Q5_K_S, Q5_K_M, Q6_K and BF16. */
    private static final Set<Integer> WIDER_THAN_FOUR_BITS = Set.of(0, 1, 7, 8, 9, 16, 17, 18, 32);

    private static final int LONGEST_KEY = 65_535;
    private static final int STRING = 8;
    private static final int ARRAY = 9;

    private GgufHeader() {}

    static boolean isGguf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        } catch (IOException e) {
            return false;
        }
    }

    static boolean isFourBitsOrFewer(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new InputException("--model: there is no file " + file + ". Give the path of a .gguf file.");
        }
        if (!isGguf(file)) {
            throw new InputException("--model: " + file + " cannot be read as GGUF. Give a model in that format.");
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            in.skipNBytes(MAGIC.length + Integer.BYTES + Long.BYTES); // the version, and the number of tensors
            for (long left = count(in, Integer.MAX_VALUE); left > 0; left--) {
                byte[] key = in.readNBytes((int) count(in, LONGEST_KEY));
                int type = int32(in);
                if (Arrays.equals(key, FILE_TYPE_KEY)) {
                    return !WIDER_THAN_FOUR_BITS.contains(int32(in));
                }
                skip(in, type);
            }
            return false;
        } catch (EOFException e) {
            throw new InputException("--model: " + file + " is damaged or cut short. Download it again.", e);
        }
    }

    private static void skip(DataInputStream in, int type) throws IOException {
        if (type != ARRAY) {
            skipElement(in, type);
            return;
        }
        int elementType = int32(in);
        for (long left = count(in, Integer.MAX_VALUE); left > 0; left--) {
            skipElement(in, elementType);
        }
    }

    private static void skipElement(DataInputStream in, int type) throws IOException {
        in.skipNBytes(
                switch (type) {
                    case 0, 1, 7 -> 1;
                    case 2, 3 -> 2;
                    case 4, 5, 6 -> 4;
                    case 10, 11, 12 -> 8;
                    case STRING -> count(in, Integer.MAX_VALUE);
                    default -> throw new EOFException("no value has the type " + type);
                });
    }

    private static int int32(DataInputStream in) throws IOException {
        return Integer.reverseBytes(in.readInt());
    }

    private static long count(DataInputStream in, int most) throws IOException {
        long count = Long.reverseBytes(in.readLong());
        if (count < 0 || count > most) {
            throw new EOFException("a length of " + count);
        }
        return count;
    }
}
