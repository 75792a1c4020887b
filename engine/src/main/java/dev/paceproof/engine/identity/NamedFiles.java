package dev.paceproof.engine.identity;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The files that a command reads, as far as its arguments show: programs, scripts, configuration and models. A file
 * that the engine writes must stay out, or running a side would change its fingerprint and bar it from resuming.
 */
final class NamedFiles {
    private static final Pattern INPUT_ENDING = Pattern.compile("(?i).*\\.(py|sh|bash|js|mjs|rb|pl|jar|java|so|dylib"
            + "|json|ya?ml|toml|ini|conf|cfg|jinja2?|j2|gbnf|gguf|safetensors|bin|pt|pth|onnx|engine|llamafile)");
    private static final Pattern OUTPUT_FLAG = Pattern.compile("(?i)-o|tee|.*>|-(.*[-_])?"
            + "(log|logs|logfile|out|output|save|dump|trace|profile|results?|report|stats|state|cache)([-_].*)?");
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s=,;\"']+");
    private static final int LONGEST_PATH = 4096;

    private NamedFiles() {}

    static List<Path> in(List<String> command, Path directory) {
        List<Path> files = new ArrayList<>();
        String previous = "";
        for (String argument : command.subList(1, command.size())) {
            for (String word : words(argument, directory)) {
                if (!OUTPUT_FLAG.matcher(previous).matches() && isInput(word, directory)) {
                    files.add(directory.resolve(word).normalize());
                }
                previous = word;
            }
        }
        return files;
    }

    /** A path may be a whole argument, follow an equals sign, or stand in a shell script. */
    private static List<String> words(String argument, Path directory) {
        if (isInput(argument, directory)) {
            return List.of(argument);
        }
        List<String> flagAndValue = List.of(argument.split("=", 2));
        return isInput(flagAndValue.getLast(), directory)
                ? flagAndValue
                : WORD_BREAK.splitAsStream(argument).toList();
    }

    private static boolean isInput(String word, Path directory) {
        if (word.length() > LONGEST_PATH) {
            return false;
        }
        try {
            Path file = directory.resolve(word);
            return Files.isRegularFile(file)
                    && Files.isReadable(file)
                    && (INPUT_ENDING.matcher(word).matches() || Files.isExecutable(file));
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
