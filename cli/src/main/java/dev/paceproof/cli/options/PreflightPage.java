package dev.paceproof.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lays out what the gates made of a patch. */
public final class PreflightPage {
    private PreflightPage() {}

    public static Page of(Preflight result) {
        List<Part> parts = new ArrayList<>();
        Optional.ofNullable(result.log()).ifPresent(log -> parts.add(new Part.Verbatim("The surface command", log)));
        List<List<String>> rows = new ArrayList<>(List.of(
                List.of("commit", result.commit()),
                List.of("patch", result.patchHash()),
                List.of("fingerprint", requireNonNullElse(result.patchFingerprint(), Format.ABSENT))));
        result.files().forEach(file -> rows.add(List.of("changes", file)));
        parts.add(new Part.Table(List.of("what", "value"), rows, false));
        return new Page(
                "preflight",
                result.accepted() ? "accepted" : "rejected",
                result.accepted() ? Page.Tone.GOOD : Page.Tone.BAD,
                (result.reason() == null ? "" : Json.word(result.reason()) + ": ") + result.summary(),
                parts,
                List.of());
    }
}
