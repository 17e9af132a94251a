package dev.pista.engine.workflow.rulefiles;

import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads the rules of one YAML file. Values are taken as they are written, so the key {@code on} is no boolean. */
final class RuleFile {
    private final SourceFile file;

    /** What a rule is checked on. */
    enum Subject {
        TABLE("table"),
        COLUMN("column"),
        INDEX("index"),
        FOREIGN_KEY("fk");

        final String variable;

        Subject(String variable) {
            this.variable = variable;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A rule as it is written.
     *
     * @param place its file and line
     * @param when empty if it has none
     * @param values the names of its {@code let} with their expressions, in order
     */
    record Rule(
            String place,
            String name,
            Subject on,
            String description,
            String when,
            Map<String, String> values,
            String assertion,
            String message) {}

    private RuleFile(SourceFile file) {
        this.file = file;
    }

    /** The rules of files, and of the YAML files directly inside folders. */
    static List<Rule> read(Path base, List<Path> paths) {
        Map<String, Rule> rules = new LinkedHashMap<>();
        for (Path path : paths.stream()
                .flatMap(given -> expand(base, given).stream())
                .distinct()
                .toList()) {
            for (Rule rule : new RuleFile(SchemaFiles.read(base.resolve(path), path.toString())).rules()) {
                Rule earlier = rules.putIfAbsent(rule.name(), rule);
                if (earlier != null) {
                    throw new PistaException(rule.place() + ": duplicate rule name " + rule.name() + ", first used at "
                            + earlier.place());
                }
            }
        }
        return List.copyOf(rules.values());
    }

    private static List<Path> expand(Path base, Path path) {
        if (!Files.isDirectory(base.resolve(path))) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(base.resolve(path))) {
            List<Path> found = entries.filter(Files::isRegularFile)
                    .map(entry -> String.valueOf(entry.getFileName()))
                    .filter(name -> name.endsWith(".yml") || name.endsWith(".yaml"))
                    .sorted()
                    .map(path::resolve)
                    .toList();
            if (found.isEmpty()) {
                throw new PistaException("there is no .yml or .yaml file in " + path);
            }
            return found;
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    private List<Rule> rules() {
        Node root = ConfigFile.compose(file);
        Node list = root == null ? null : fields(root, "the file", "rules").get("rules");
        return items(list, "rules").stream().map(this::rule).toList();
    }

    private Rule rule(Node node) {
        Map<String, Node> fields =
                fields(node, "a rule", "name", "on", "description", "when", "let", "assert", "message");
        String name = required(node, fields, "name", "a rule");
        String rule = "rule " + name;
        if (name.chars().anyMatch(c -> c == ',' || Character.isWhitespace(c))) {
            throw error(node, rule + ": a name cannot hold a comma or a space");
        }
        String kind = required(node, fields, "on", rule);
        Subject on = Stream.of(Subject.values())
                .filter(subject -> subject.label().equals(kind))
                .findFirst()
                .orElseThrow(() -> error(node, rule + ": on must be table, column, index or foreign_key, not " + kind));
        Map<String, String> values = new LinkedHashMap<>();
        for (Node item : items(fields.get("let"), rule + ": let")) {
            Map<String, Node> value = fields(item, rule + ": let", "name", "expr");
            String valueName = required(item, value, "name", rule + ": let");
            if (values.put(valueName, required(item, value, "expr", rule + ": let " + valueName)) != null) {
                throw error(item, rule + ": let " + valueName + ": the name is already used");
            }
        }
        return new Rule(
                place(node),
                name,
                on,
                text(fields.get("description")).strip(),
                text(fields.get("when")),
                values,
                required(node, fields, "assert", rule),
                required(node, fields, "message", rule).strip());
    }

    private Map<String, Node> fields(Node node, String what, String... known) {
        if (!(node instanceof MappingNode map)) {
            throw error(node, what + " must be a map with the keys " + String.join(", ", known));
        }
        Map<String, Node> fields = new HashMap<>();
        for (NodeTuple entry : map.getValue()) {
            String key = text(entry.getKeyNode());
            if (!List.of(known).contains(key)) {
                throw error(entry.getKeyNode(), "unknown key " + key + "; expected " + String.join(", ", known));
            } else if (fields.put(key, entry.getValueNode()) != null) {
                throw error(entry.getKeyNode(), key + " is set twice");
            }
        }
        return fields;
    }

    private List<Node> items(@Nullable Node node, String what) {
        if (node instanceof SequenceNode list) {
            return list.getValue();
        } else if (node == null || node.getTag().equals(Tag.NULL)) {
            return List.of();
        }
        throw error(node, what + " must be a list");
    }

    private String required(Node owner, Map<String, Node> fields, String key, String what) {
        String text = text(fields.get(key));
        if (text.isBlank()) {
            throw error(owner, what + ": " + key + " is required");
        }
        return text;
    }

    private String text(@Nullable Node node) {
        if (node == null) {
            return "";
        } else if (!node.getTag().startsWith(Tag.PREFIX)) {
            throw error(node, "a value that starts with ! needs quotes");
        } else if (node instanceof ScalarNode scalar) {
            return node.getTag().equals(Tag.NULL) ? "" : scalar.getValue();
        }
        throw error(node, "expected a single value; one that starts with [ or { needs quotes");
    }

    private String place(Node node) {
        return file.name() + ":" + (node.getStartMark().getLine() + 1);
    }

    private PistaException error(Node node, String message) {
        return new PistaException(place(node) + ": " + message);
    }
}
