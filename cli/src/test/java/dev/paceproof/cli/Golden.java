package dev.paceproof.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** What each release wrote. These archives are never made again: a later release must read them as they are. */
public final class Golden {
    private Golden() {}

    public static void unpack(String archive, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Golden.class.getResourceAsStream("/golden/" + archive + ".zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    Path file = folder.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
    }
}
