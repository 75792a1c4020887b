package dev.paceproof.spec.input;

import dev.paceproof.evidence.input.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Parses YAML, with its aliases and merge keys. */
final class YamlNodes {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_VALUES = 100_000;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private final String file;
    private int values;

    private YamlNodes(String file) {
        this.file = file;
    }

    static Node parse(String text, String file) {
        YamlNodes nodes = new YamlNodes(file);
        try {
            return new Compose(LoadSettings.builder().build())
                    .composeString(text)
                    .map(root -> nodes.convert(root, 0))
                    .orElse(new Node.Empty(file + ":1"));
        } catch (MarkedYamlEngineException e) {
            // The library's own message quotes the line, which may hold a secret.
            String hint = e.getProblem().contains("TAB")
                    ? "Indent with spaces, not tabs."
                    : "Check the indentation and brackets, and quote text that holds {, : or #.";
            String opened = e.getContextMark()
                    .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            throw new InputException(
                    nodes.origin(e.getProblemMark()) + ": not valid YAML: " + e.getProblem() + opened + ". " + hint, e);
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new InputException(file + ": not valid YAML: " + e.getMessage() + ". Save it as plain text.", e);
        } catch (StackOverflowError e) {
            throw new InputException(file + ": nested deeper than the limit of " + MAX_DEPTH + " levels.", e);
        }
    }

    private Node convert(org.snakeyaml.engine.v2.nodes.Node node, int depth) {
        String origin = origin(node.getStartMark());
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new InputException(origin + ": the file goes past the limit of " + MAX_DEPTH + " levels or "
                    + MAX_VALUES + " values. Check its aliases.");
        }
        return switch (node) {
            case ScalarNode scalar when scalar.isPlain() && NULLS.contains(scalar.getValue()) -> new Node.Empty(origin);
            case ScalarNode scalar -> new Node.Scalar(origin, scalar.getValue(), !scalar.isPlain());
            case SequenceNode list ->
                new Node.Sequence(
                        origin,
                        list.getValue().stream()
                                .map(item -> convert(item, depth + 1))
                                .toList());
            case MappingNode mapping -> new Node.Mapping(origin, entries(mapping, depth));
            default -> throw new InputException(origin + ": this kind of YAML value is not supported.");
        };
    }

    private List<Node.Entry> entries(MappingNode mapping, int depth) {
        List<Node.Entry> entries = new ArrayList<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            String origin = origin(tuple.getKeyNode().getStartMark());
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw new InputException(origin + ": a key must be plain text.");
            }
            Node value = convert(tuple.getValueNode(), depth + 1);
            if (key.getValue().equals("<<")) {
                merged.addAll(value instanceof Node.Sequence list ? list.items() : List.of(value));
            } else {
                entries.add(new Node.Entry(origin, key.getValue(), value));
            }
        }
        for (Node source : merged) {
            if (!(source instanceof Node.Mapping inherited)) {
                throw new InputException(source.origin() + ": << must be followed by an alias of a map.");
            }
            Set<String> own = entries.stream().map(Node.Entry::key).collect(Collectors.toSet());
            inherited.entries().stream()
                    .filter(entry -> !own.contains(entry.key()))
                    .forEach(entries::add);
        }
        return entries;
    }

    private String origin(Optional<Mark> mark) {
        return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
    }
}
