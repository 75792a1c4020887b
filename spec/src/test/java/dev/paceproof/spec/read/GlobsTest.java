package dev.paceproof.spec.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobsTest {
    @ParameterizedTest
    @CsvSource({
        "src/**, src/a/b.c, true",
        "src/**, src2/a.c, false",
        "src/**, x/src/a.c, false",
        "**/setup.py, setup.py, true",
        "**/setup.py, a/b/setup.py, true",
        "**/setup.py, a/my_setup.py, false",
        "*.c, a.c, true",
        "*.c, src/a.c, false",
        "src, src/a.c, true",
        "a/**/z, a/z, true",
        "a?c, abc, true",
        "a.c, abc, false",
        "**, .hidden/x, true"
    })
    void matches(String glob, String path, boolean expected) {
        assertThat(Globs.matches(glob, path)).isEqualTo(expected);
    }

    @Property(seed = "1", tries = 2000)
    void oneNameMatchesAsInTheJdk(@ForAll long seed) {
        Random random = new Random(seed);
        Function<String, String> drawn = letters -> random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(joining());
        String glob = drawn.apply("ab*?");
        Path name = Path.of(drawn.apply("ab"));

        assertThat(Globs.matches(glob, name.toString()))
                .as(glob + " on " + name)
                .isEqualTo(name.getFileSystem().getPathMatcher("glob:" + glob).matches(name));
    }
}
