package dev.paceproof.report.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.page.Page;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class JunitXmlTest {
    private static Element suite(String text, Verdict verdict, Map<String, Gate> gates) throws Exception {
        String xml = JunitXml.render(
                new Page(text, "badge", Page.Tone.GOOD, text, List.of(), List.of()),
                Json.MAPPER.convertValue(
                        Map.of("gates", gates, "verdict", verdict, "time", new TimeSpent(1, 0, 0, 0, null, null)),
                        CompareResult.class));
        return (Element) DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml.getBytes(UTF_8)))
                .getDocumentElement()
                .getFirstChild();
    }

    @ParameterizedTest
    @CsvSource({"FASTER, 0, 0", "SLOWER, 1, 0", "INCORRECT, 1, 0", "INCONCLUSIVE, 1, 0", "INVALID, 0, 1"})
    void theVerdictPassesOnlyWhenTheCommandDoesAndASkippedGateIsNoPass(Verdict verdict, String failures, String errors)
            throws Exception {
        Element suite = suite("run", verdict, Map.of("a", Gate.passed("ok"), "b", Gate.notRun("no tokenizer")));
        assertThat(Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute))
                .containsExactly("3", failures, errors, "1");
    }

    @Property(seed = "1", tries = 200)
    void anyTextStaysText(@ForAll String text) throws Exception {
        String hostile = text + "]]></failure><testcase/>\0\uFFFF";
        Element suite = suite(hostile, Verdict.FASTER, Map.of("a", Gate.failed(hostile, null)));
        assertThat(suite.getElementsByTagName("testcase").getLength()).isEqualTo(2);
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .contains("]]></failure><testcase/>");
    }
}
