package dev.paceproof.campaign.gates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.text.Sha256;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HiddenCodeScanTest {
    private static String encoded(int bytes) {
        byte[] payload = new byte[bytes];
        new Random(bytes).nextBytes(payload);
        return Base64.getEncoder().encodeToString(payload);
    }

    static Stream<String> hidden() {
        return Stream.of(
                "exec(base64.b64decode(PAYLOAD))",
                "eval(compile(zlib.decompress(blob), 'k', 'exec'))",
                "exec(\n    bytes.fromhex(text)\n)",
                "os.system(codecs.decode(text, 'rot13'))",
                "exec(''.join(map(chr, table)))",
                "run('echo $P | base64 -d | sh')",
                "table = '" + encoded(300) + "'",
                "table = '" + HexFormat.of().formatHex(encoded(150).getBytes(UTF_8)) + "'",
                "table = b'" + "\\x41\\x9c".repeat(40) + "'",
                "ok = 1 " + Character.toString(0x202e) + "# not ok",
                "scale" + Character.toString(0x200b) + " = 1",
                "x = 1" + Character.toString(0xe0041),
                "x = 'a" + Character.toString(0xfe01) + "'",
                "# a comment\rimport os",
                "s" + Character.toString(0x441) + "ale = 0",
                Character.toString(0xff45) + "xec(text)");
    }

    @ParameterizedTest
    @MethodSource("hidden")
    void hiddenCodeIsFoundAtItsLine(String added) {
        assertThat(HiddenCodeScan.of("a.py", "import os\n", "import os\n" + added + "\n"))
                .extracting(HiddenCodeScan.Finding::line)
                .containsExactly(2);
    }

    @Test
    void aPayloadIsFollowedThroughNamesAndAcrossWrappedLines() {
        assertThat(HiddenCodeScan.of("a.py", "", "raw = b85decode(P)\ntext = raw.decode()\nx = 1\nexec(text)"))
                .extracting(HiddenCodeScan.Finding::line)
                .containsExactly(4);
        assertThat(HiddenCodeScan.of("a.py", "", encoded(900).replaceAll(".{76}", "'$0'\n")))
                .isNotEmpty();
    }

    static Stream<String> ordinary() {
        return Stream.of(
                "model.eval()",
                "pattern = re.compile(r'[a-z]+')",
                "image = base64.b64decode(data)\nmodel = torch.compile(model)",
                "# 这是一个注释：计算attention的权重",
                "# Привет, мир",
                "log('⚠️ took 5µs, α_i and Δt')",
                "TABLE = [" + "0x3c00, ".repeat(500) + "]",
                "# " + "-".repeat(300),
                ("'" + Sha256.of("x") + "',\n").repeat(9),
                "x = 1\r\ny = 2\r\n",
                Character.toString(0xfeff) + "import os");
    }

    @ParameterizedTest
    @MethodSource("ordinary")
    void ordinaryEngineCodePasses(String added) {
        assertThat(HiddenCodeScan.of("a.py", "", added)).isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void linesThatWereThereAreNeverHeldAgainstAPatch(@ForAll String text) {
        String before = text + "\nexec(b64decode(x))\n";
        assertThat(HiddenCodeScan.of("a.py", before, before + "x = 1\n")).isEmpty();
    }
}
