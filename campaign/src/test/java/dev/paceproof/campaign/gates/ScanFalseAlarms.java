package dev.paceproof.campaign.gates;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Scans every source file in some wheels as if a patch had added it. {@code benchmarks/patch-scan} runs it. */
final class ScanFalseAlarms {
    private ScanFalseAlarms() {}

    static void main(String[] wheels) throws IOException {
        for (String wheel : wheels) {
            int files = 0;
            int refused = 0;
            long lines = 0;
            try (ZipFile zip = new ZipFile(wheel)) {
                for (ZipEntry entry : zip.stream()
                        .filter(each -> each.getName().matches(".*[.](pyi?|cuh?|[ch](pp|c)?|inl|sh|jinja|json)"))
                        .toList()) {
                    String text = new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
                    List<HiddenCodeScan.Finding> found = HiddenCodeScan.of(entry.getName(), "", text);
                    found.forEach(each ->
                            System.out.println("  " + entry.getName() + ":" + each.line() + ": " + each.reason()));
                    files++;
                    refused += found.isEmpty() ? 0 : 1;
                    lines += text.lines().count();
                }
            }
            System.out.printf(
                    "%s: %,d of %,d files refused, in %,d lines%n",
                    Path.of(wheel).getFileName(), refused, files, lines);
        }
    }
}
