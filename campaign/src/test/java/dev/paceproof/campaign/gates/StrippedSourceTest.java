package dev.paceproof.campaign.gates;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrippedSourceTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '¦',
            quoteCharacter = '§',
            value = {
                "a.py¦x = a // 2¦x = a // 3", "a.c¦#define N 4¦#define N 8", "a.cu¦#pragma unroll¦",
                        "a.c¦puts(\"// a\");¦puts(\"// b\");", "a.py¦s = '# a'¦s = '# b'",
                "a.py¦if a:\\n  b\\nc¦if a:\\n  b\\n  c", "a.c¦*p = 1;¦*p = 2;", "a.sh¦echo $# a¦echo $# b",
                        "a.txt¦# a¦# b", "a.cpp¦R\"(\\n// a\\n)\"¦R\"(\\n// b\\n)\"",
                "a.py¦'''\\n# a\\n'''¦'''\\n# b\\n'''", "a.c¦c = '\"'; s = \"//a\";¦c = '\"'; s = \"//b\";"
            })
    void codeIsNotTakenForAComment(String path, String one, String other) {
        assertThat(StrippedSource.of(path, one.translateEscapes()))
                .isNotEqualTo(
                        StrippedSource.of(path, requireNonNullElse(other, "").translateEscapes()));
    }

    @Property(seed = "1", tries = 300)
    void commentsAndBlankLinesChangeNothing(@ForAll long seed, @ForAll boolean python) {
        Random random = new Random(seed);
        List<String> code = python
                ? List.of("x = a // 2", "    s = '# x'", "t = \"it's\"")
                : List.of("#define N 4", "s = \"/* x\";", "c = '\\'';");
        List<String> noise = python
                ? List.of("", "  # it's", "\n\n# a\n", "\r")
                : List.of("", " // it's", " /* a\n b */", "\n\n", "\r");
        List<String> lines = random.ints(8, 0, code.size()).mapToObj(code::get).toList();
        String path = python ? "a.py" : "a.c";

        assertThat(StrippedSource.of(
                        path,
                        lines.stream()
                                .map(line -> line + noise.get(random.nextInt(noise.size())) + "\n")
                                .collect(joining())))
                .isEqualTo(String.join("\n", lines) + "\n");
    }

    @Property(seed = "1", tries = 1000)
    void anyTextIsReadToItsEnd(@ForAll long seed) {
        String letters = "R\"'`\\/*#()\n a";
        String text = new Random(seed)
                .ints(30, 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(joining());

        assertThat(Stream.of("a.c", "a.py", "a.sh").map(path -> StrippedSource.of(path, text)))
                .allMatch(bare -> bare.length() <= text.length() + 1);
    }
}
