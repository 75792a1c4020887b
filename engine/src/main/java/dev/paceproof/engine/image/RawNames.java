package dev.paceproof.engine.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;

/** File names as UTF-8, whatever the locale. A URI is the one way that Java has to a name's bytes. */
final class RawNames {
    private RawNames() {}

    static Path resolve(Path folder, String name) {
        return name.chars().allMatch(c -> c < 128)
                ? folder.resolve(name)
                : folder.resolve(Path.of(URI.create(
                                "file:///" + URLEncoder.encode(name, UTF_8).replace("+", "%20")))
                        .getFileName());
    }

    static String relative(Path root, Path path) {
        return path.toUri().getPath().substring(root.toUri().getPath().length()).replaceFirst("/$", "");
    }
}
