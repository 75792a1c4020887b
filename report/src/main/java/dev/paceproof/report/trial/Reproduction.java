package dev.paceproof.report.trial;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.verdict.Divergence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to see a failure again by hand: the whole prompt, both command lines, and the request with its curl line. */
public final class Reproduction {
    /** The judge keeps only this much of a prompt, so the request is looked up by it. */
    private static final int PROMPT_CHARS_KEPT = 4000;

    private static final Map<String, Integer> PORTS = Map.of(Side.BASELINE, 8000, Side.CANDIDATE, 8001);

    private record Sent(Launch launch, Phase phase, RequestRecord request) {}

    private final TrialEvidence evidence;

    private Reproduction(TrialEvidence evidence) {
        this.evidence = evidence;
    }

    /** Nothing where no gate or launch failed.  The request is that of the first failure. */
    public static List<Part> of(Judgement judgement) {
        Optional<Divergence> divergence = judgement.gates().values().stream()
                .filter(Gate::hasFailed)
                .flatMap(gate -> Stream.ofNullable(gate.divergence()))
                .findFirst();
        Optional<Failure> failure = Stream.of(Side.CANDIDATE, Side.BASELINE)
                .flatMap(side -> judgement.evidence().launches(side).stream())
                .flatMap(launch -> Stream.ofNullable(launch.record().failure()))
                .findFirst();
        if (judgement.failed().isEmpty() && failure.isEmpty()) {
            return List.of();
        }
        Reproduction steps = new Reproduction(judgement.evidence());
        List<Part> parts = new ArrayList<>(List.of(new Part.Heading("To reproduce it")));
        Stream.of(Side.BASELINE, Side.CANDIDATE)
                .filter(side -> steps.side(side).launched())
                .forEach(side -> parts.add(steps.start(side)));
        Optional<String> prompt = divergence.map(Divergence::prompt).or(() -> failure.map(Failure::prompt));
        prompt.flatMap(start -> steps.find(
                        start, divergence.map(Divergence::candidateAnswer).orElse("")))
                .or(() -> prompt.isEmpty() && failure.isEmpty() ? steps.find("", "") : Optional.empty())
                .ifPresent(sent -> parts.addAll(steps.send(sent, prompt.isPresent())));
        return parts;
    }

    private Side side(String name) {
        return evidence.spec().side(name);
    }

    private Part start(String name) {
        Side side = side(name);
        // By hand it runs as the user's own code does, with no sandbox.
        String line = side.origin()
                .map(origin -> side.from(new Origin(
                        origin.source(), origin.patch(), origin.build(), origin.gpus(), origin.shmBytes(), true)))
                .orElse(side)
                .commandLine()
                .replace("{port}", String.valueOf(PORTS.get(name)))
                .replace("{cache_dir}", "/tmp/" + name + "-cache");
        Revision commit = evidence.identity().commits().get(name);
        return new Part.Command(
                "Start the " + name
                        + (commit == null
                                ? ""
                                : ", built from " + commit.words()
                                        + side.origin()
                                                .map(Origin::patch)
                                                .map(patch -> " with " + patch)
                                                .orElse("")),
                line.replaceAll("'(\\d{4})'", "$1"));
    }

    /** With an empty prompt, the first timed request. Several requests can have one prompt, and the one that failed is preferred. */
    private Optional<Sent> find(String prompt, String answer) {
        List<Sent> found = Stream.of(Side.CANDIDATE, Side.BASELINE)
                .flatMap(side -> evidence.launches(side).stream())
                .flatMap(launch -> launch.phases().keySet().stream()
                        .sorted()
                        .filter(phase -> !prompt.isEmpty() || phase == Phase.LOAD)
                        .flatMap(phase ->
                                launch.requests(phase).stream().map(request -> new Sent(launch, phase, request))))
                .filter(sent -> prompt.isEmpty()
                        || Format.shortened(sent.request().prompt().text(), PROMPT_CHARS_KEPT)
                                .equals(prompt))
                .limit(prompt.isEmpty() ? 1 : Long.MAX_VALUE)
                .toList();
        return found.stream()
                .filter(sent -> answer.isEmpty()
                        ? !sent.request().completed()
                        : Format.shortened(sent.request().output(), PROMPT_CHARS_KEPT)
                                .equals(answer))
                .findFirst()
                .or(() -> found.stream().findFirst());
    }

    private List<Part> send(Sent sent, boolean isTheFailure) {
        Prompt prompt = sent.request().prompt();
        RequestOptions options = prompt.askedWith(requireNonNullElse(
                sent.launch().options(sent.phase(), sent.request().index()),
                evidence.spec().workload().request()));
        String path = requireNonNullElse(
                options.path(), options.api() == RequestOptions.Api.CHAT ? "/v1/chat/completions" : "/v1/completions");
        List<Part> parts = new ArrayList<>(
                List.of(new Part.Attachment(RunFolder.SAVED_REQUEST, Json.pretty(body(sent, options)))));
        for (String name : List.of(Side.BASELINE, Side.CANDIDATE)) {
            List<String> words = new ArrayList<>(List.of(
                    "curl",
                    "-sS",
                    side(name)
                                    .url()
                                    .orElse("http://127.0.0.1:" + PORTS.get(name))
                                    .replaceFirst("(/v1)?/*$", "")
                            + path,
                    "-H",
                    "Content-Type: application/json"));
            options.headers().forEach((header, value) -> words.addAll(List.of("-H", header + ": " + value)));
            words.addAll(List.of("--data-binary", "@" + evidence.runDir() + "/" + RunFolder.SAVED_REQUEST));
            parts.add(new Part.Command(
                    "Send the " + name + (isTheFailure ? " the saved request" : " one of the timed requests"),
                    ShellWords.join(words)));
        }
        if (isTheFailure) {
            parts.add(new Part.Verbatim("Its whole prompt", prompt.text()));
        }
        parts.add(new Part.Paragraph("A fault that needs load or an earlier request may not show in this one alone."
                + (Json.pretty(evidence.spec()).contains(Secrets.MASK)
                        ? " Put your own secrets where it says " + Secrets.MASK + "."
                        : "")));
        return parts;
    }

    private ObjectNode body(Sent sent, RequestOptions options) {
        Prompt prompt = sent.request().prompt();
        ObjectNode body = Json.MAPPER.createObjectNode();
        evidence.engine(Side.CANDIDATE)
                .or(() -> evidence.engine(Side.BASELINE))
                .ifPresent(engine -> body.put("model", engine.model()));
        if (options.api() == RequestOptions.Api.CHAT) {
            body.putArray("messages").addAll(prompt.messagesOnTheWire());
        } else {
            body.put("prompt", prompt.text());
        }
        // Only the values that were the same for every request of the phase are JSON.
        Optional.ofNullable(sent.launch().record().phases().get(sent.phase()))
                .ifPresent(phase -> phase.sent()
                        .forEach((name, value) -> Json.parsed(value).ifPresent(json -> body.set(name, json))));
        body.put("max_tokens", sent.request().maxTokens()).put("stream", options.stream());
        Optional.ofNullable(options.temperature()).ifPresent(value -> body.put("temperature", value));
        Optional.ofNullable(options.topP()).ifPresent(value -> body.put("top_p", value));
        Optional.ofNullable(options.topK()).ifPresent(value -> body.put("top_k", value));
        body.remove(options.stream() ? List.of() : List.of("stream_options"));
        body.remove(options.fixedLength() ? List.of() : List.of("ignore_eos", "min_tokens"));
        return body.setAll(options.extraBody());
    }
}
