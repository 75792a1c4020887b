package dev.paceproof.load.preset;

import blue.strategic.parquet.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes long agent histories as a Parquet file, in the shape of a contest's: a request a row, each with a temperature and a limit of its own. */
public final class AgentTraces {
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message trace {
              required binary messages (STRING);
              required binary tools (STRING);
              required double temperature;
              required int32 max_tokens;
              required binary tool_choice (STRING);
              required boolean ignore_eos;
            }""");

    /** Words and marks, of which a tokenizer makes one token each or a little more. */
    private static final Pattern TOKEN = Pattern.compile(" ?[A-Za-z0-9]+|(?s).");

    /** One row in so many asks for a written report, which runs to its limit. The others end with a call. */
    private static final int REPORT_EVERY = 8;

    private AgentTraces() {}

    /** Each tier's prompts are about two thirds of its length, which leaves room for the tools and for another tokenizer. */
    public static void write(Path file, List<Integer> tiers, int rowsPerTier, int mostOutputTokens) throws IOException {
        Phrases phrases = new Phrases(1);
        try (ParquetWriter<Map<String, Object>> out =
                ParquetWriter.writeFile(SCHEMA, file.toFile(), (row, columns) -> row.forEach(columns::write))) {
            for (int row = 0; row < rowsPerTier * tiers.size(); row++) {
                AgentSession session = new AgentSession(phrases);
                long wanted = tiers.get(row % tiers.size()) * (long) phrases.between(55, 70) / 100;
                for (long tokens = 0; tokens < wanted; ) {
                    tokens += TOKEN.matcher(session.step()).results().count();
                }
                session.interrupt();
                boolean report = row / tiers.size() % REPORT_EVERY == REPORT_EVERY - 1;
                out.write(Map.of(
                        "messages",
                        session.messages().toString(),
                        "tools",
                        AgentSession.tools().toString(),
                        "temperature",
                        phrases.between(1, 10) / 10.0,
                        "max_tokens",
                        phrases.between(mostOutputTokens / 2, mostOutputTokens),
                        "tool_choice",
                        report ? "none" : "auto",
                        "ignore_eos",
                        report));
            }
        }
    }
}
