package dev.paceproof.report.junit;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.TerminalText;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** One case for the verdict, which passes when the command exits 0, and one for each gate. */
public final class JunitXml {
    private enum Outcome {
        PASSED,
        FAILURE,
        ERROR,
        SKIPPED
    }

    private record Case(String name, Outcome outcome, String sentence) {}

    private JunitXml() {}

    public static String render(Page page, RunResult result) {
        int exitStatus = result.exitStatus();
        List<Case> cases = new ArrayList<>();
        cases.add(new Case(
                "verdict",
                exitStatus == 0
                        ? Outcome.PASSED
                        : exitStatus == Verdict.INVALID.exitStatus() ? Outcome.ERROR : Outcome.FAILURE,
                page.badge() + ": " + page.headline()));
        gates(result).forEach((name, gate) -> {
            cases.add(new Case(
                    "gate " + name,
                    gate.hasPassed() ? Outcome.PASSED : gate.hasFailed() ? Outcome.FAILURE : Outcome.SKIPPED,
                    gate.summary()));
        });
        StringWriter text = new StringWriter();
        try {
            write(
                    XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text),
                    plain(page.title()),
                    result.timeSpent().map(TimeSpent::totalMs).orElse(0L),
                    cases);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private static Map<String, Gate> gates(RunResult result) {
        return switch (result) {
            case CompareResult comparison -> comparison.gates();
            case QualificationResult qualification -> qualification.gates();
            case CheckResult check -> check.gates();
            case AblationResult _, RoundResult _, BenchResult _, SearchResult _ -> Map.of();
        };
    }

    private static void write(XMLStreamWriter xml, String suite, long timeMs, List<Case> cases)
            throws XMLStreamException {
        Function<Outcome, String> count = outcome -> Long.toString(
                cases.stream().filter(each -> each.outcome() == outcome).count());
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeCharacters("\n");
        xml.writeStartElement("testsuites");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", suite);
        xml.writeAttribute("tests", Integer.toString(cases.size()));
        xml.writeAttribute("failures", count.apply(Outcome.FAILURE));
        xml.writeAttribute("errors", count.apply(Outcome.ERROR));
        xml.writeAttribute("skipped", count.apply(Outcome.SKIPPED));
        xml.writeAttribute("time", BigDecimal.valueOf(timeMs, 3).toPlainString());
        for (Case each : cases) {
            xml.writeCharacters("\n  ");
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", suite);
            xml.writeAttribute("name", plain(each.name()));
            xml.writeStartElement(each.outcome() == Outcome.PASSED ? "system-out" : Json.word(each.outcome()));
            if (each.outcome() != Outcome.PASSED) {
                xml.writeAttribute("message", plain(each.sentence()));
            }
            xml.writeCharacters(plain(each.sentence()));
            xml.writeEndElement();
            xml.writeEndElement();
        }
        xml.writeCharacters("\n");
        xml.writeEndDocument();
        xml.flush();
    }

    /** XML has no way to hold these characters, and an engine's answer can. */
    private static String plain(String text) {
        return TerminalText.safe(text).replaceAll("[\\p{Cs}\\uFFFE\\uFFFF]", "\uFFFD");
    }
}
