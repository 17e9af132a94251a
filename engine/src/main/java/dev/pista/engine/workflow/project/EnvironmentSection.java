package dev.pista.engine.workflow.project;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads and edits the section {@code environments} of a config file. */
final class EnvironmentSection {
    static final String KEY = "environments";

    private static final String AFTER = "after";
    private static final String CONN_STRING = ConfigKey.CONN_STRING.key();
    private static final String CONNECTION = "connection";
    private static final String DATABASES = "databases";
    private static final String TENANTS = "tenants";
    private static final String PRODUCTION = "production";
    private static final String NO_PASSWORD =
            "a project's file must hold no password; put it in the password file (~/.pgpass), a service file or PGPASSWORD";

    private final ConfigFile file;

    EnvironmentSection(ConfigFile file) {
        this.file = file;
    }

    Environments read() {
        Map<String, NodeTuple> entries = entries();
        if (!entries.isEmpty()) {
            refuseSecretsOutside();
        }
        Map<String, Environment> written = new LinkedHashMap<>();
        entries.forEach((name, entry) -> written.put(name, environment(name, entry)));
        Map<String, Environment> ordered = new LinkedHashMap<>();
        for (Environment last : written.values()) {
            Deque<String> chain = new ArrayDeque<>();
            for (String name = last.name();
                    name != null && !ordered.containsKey(name);
                    name = requireNonNull(written.get(name)).after()) {
                if (!written.containsKey(name) || chain.contains(name)) {
                    throw badAfter(name, List.copyOf(chain), entries);
                }
                chain.push(name);
            }
            chain.forEach(name -> ordered.put(name, written.get(name)));
        }
        return new Environments(List.copyOf(ordered.values()));
    }

    /** The chain starts with the environment whose {@code after} is the name. */
    private PistaException badAfter(String name, List<String> chain, Map<String, NodeTuple> entries) {
        Node place = requireNonNull(
                        keysOf(requireNonNull(entries.get(chain.get(0)))).get(AFTER))
                .getValueNode();
        if (!chain.contains(name)) {
            return file.error(place, AFTER + ": " + Environments.unknown(name, entries.keySet()));
        }
        List<String> cycle = new ArrayList<>(chain.subList(0, chain.indexOf(name) + 1));
        Collections.reverse(cycle);
        return file.error(place, AFTER + " forms a cycle: " + String.join(" after ", cycle) + " after " + name);
    }

    /** Every target would be sent the project's password. */
    private void refuseSecretsOutside() {
        Config config = file.config();
        if (config.isOn(ConfigKey.PASSWORD)) {
            throw file.error(file.entry(ConfigKey.PASSWORD.key()).orElseThrow().getKeyNode(), NO_PASSWORD);
        }
        file.entry(CONN_STRING).ifPresent(entry -> connectionStrings(entry.getValueNode()));
    }

    private Map<String, NodeTuple> entries() {
        return file.entry(KEY)
                .map(section -> map(section, "expected a map from each environment's name to its options"))
                .orElse(Map.of());
    }

    private Map<String, NodeTuple> keysOf(NodeTuple environment) {
        return map(environment, "expected a map of options, such as \"conn-string: service=shop\"");
    }

    private Map<String, NodeTuple> map(NodeTuple parent, String expectation) {
        Map<String, NodeTuple> entries = new LinkedHashMap<>();
        if (parent.getValueNode() instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                String name = file.scalar(entry.getKeyNode());
                if (entries.put(name, entry) != null) {
                    throw file.error(entry.getKeyNode(), name + " is set twice");
                }
            }
        } else if (!ConfigFile.isNull(parent.getValueNode())) {
            throw file.error(parent.getValueNode(), file.scalar(parent.getKeyNode()) + ": " + expectation);
        }
        return entries;
    }

    private Environment environment(String name, NodeTuple entry) {
        if (name.isBlank()) {
            throw file.error(entry.getKeyNode(), "an environment needs a name");
        }
        String after = null;
        List<String> connectionStrings = List.of();
        List<String> saved = List.of();
        List<String> databases = List.of();
        List<String> tenants = List.of();
        boolean production = Environment.soundsLikeProduction(name);
        Config options = Config.EMPTY;
        for (Map.Entry<String, NodeTuple> each : keysOf(entry).entrySet()) {
            String key = each.getKey();
            Node value = each.getValue().getValueNode();
            if (key.equals(AFTER)) {
                after = ConfigFile.isNull(value) ? null : file.scalar(value);
            } else if (key.equals(CONN_STRING)) {
                connectionStrings = connectionStrings(value);
            } else if (key.equals(CONNECTION)) {
                saved = items(value).stream().map(file::scalar).toList();
            } else if (key.equals(DATABASES)) {
                databases = patterns(key, value);
            } else if (key.equals(TENANTS)) {
                tenants = patterns(key, value);
            } else if (key.equals(PRODUCTION)) {
                production = checked(key, value, () -> ConfigValues.isTrue(file.scalar(value)));
            } else {
                options = file.with(options, option(name, each.getValue()), value);
            }
        }
        if (connectionStrings.isEmpty() && saved.isEmpty()) {
            throw file.error(entry.getKeyNode(), "environment " + name + " needs a " + CONN_STRING);
        }
        return new Environment(name, after, connectionStrings, saved, databases, tenants, production, options);
    }

    private ConfigKey option(String environment, NodeTuple entry) {
        String name = file.scalar(entry.getKeyNode());
        ConfigKey key = ConfigKey.named(name)
                .orElseThrow(() ->
                        file.error(entry.getKeyNode(), "unknown key in environment " + environment + ": " + name));
        if (key == ConfigKey.PASSWORD) {
            throw file.error(entry.getKeyNode(), NO_PASSWORD);
        } else if (key == ConfigKey.SCRATCH) {
            connectionStrings(entry.getValueNode());
        }
        return key;
    }

    private List<String> connectionStrings(Node value) {
        List<String> strings = new ArrayList<>();
        for (Node item : items(value)) {
            String text = file.scalar(item);
            Map<Keyword, String> parameters = checked(CONN_STRING, item, () -> ConnectionString.parse(text));
            if (parameters.keySet().stream().anyMatch(Keyword::isSecret)) {
                throw file.error(item, NO_PASSWORD);
            } else if (parameters.isEmpty()) {
                // It would stand for whichever database the PG* variables name.
                throw file.error(item, CONN_STRING + ": a connection string is empty");
            }
            strings.add(text);
        }
        return strings;
    }

    /** An empty list would silently turn tenants into one target, or many databases into the one that lists them. */
    private List<String> patterns(String key, Node value) {
        List<String> texts = value instanceof ScalarNode scalar && !ConfigFile.isNull(value)
                ? ConfigValues.split(ConfigKey.INCLUDE, scalar.getValue())
                : items(value).stream().map(file::scalar).toList();
        if (texts.isEmpty()) {
            throw file.error(value, key + ": expected a pattern");
        }
        return checked(
                key, value, () -> Config.EMPTY.with(ConfigKey.INCLUDE, texts).list(ConfigKey.INCLUDE));
    }

    private static List<Node> items(Node value) {
        return value instanceof SequenceNode list
                ? list.getValue()
                : ConfigFile.isNull(value) ? List.of() : List.of(value);
    }

    private <T> T checked(String key, Node place, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (PistaException e) {
            throw file.error(place, key + ": " + e.getMessage());
        }
    }

    /** Those that came after a renamed environment still do, and those after a removed one follow its predecessor. */
    String textWith(@Nullable String name, @Nullable Environment wanted) {
        Environments current = read();
        Environment old = name == null ? null : current.named(name);
        if (wanted != null
                && !wanted.name().equals(name)
                && current.find(wanted.name()).isPresent()) {
            throw new PistaException("there is already an environment " + wanted.name());
        }
        String text = file.file().text();
        List<String> lines = new ArrayList<>(text.lines().toList());
        List<NodeTuple> entries = List.copyOf(entries().values());
        Set<Environment> expected = new HashSet<>();
        if (old == null) {
            append(lines, entries, requireNonNull(wanted));
            expected.add(wanted);
        }
        for (int i = entries.size() - 1; i >= 0; i--) {
            Environment before = current.named(file.scalar(entries.get(i).getKeyNode()));
            Environment after = before.equals(old)
                    ? wanted
                    : old != null && old.name().equals(before.after())
                            ? before.withAfter(wanted == null ? old.after() : wanted.name())
                            : before;
            if (!before.equals(after)) {
                change(lines, entries.get(i), before, after);
            }
            Optional.ofNullable(after).ifPresent(expected::add);
        }
        String lineBreak = text.contains("\r\n") ? "\r\n" : "\n";
        return verified(String.join(lineBreak, lines) + lineBreak, expected);
    }

    private void append(List<String> lines, List<NodeTuple> entries, Environment added) {
        Optional<NodeTuple> section = file.entry(KEY);
        if (entries.isEmpty()) {
            section.ifPresent(empty -> replace(lines, empty, List.of()));
            lines.add(KEY + ":");
            lines.addAll(indented(lines(added), 2));
        } else {
            lines.addAll(ConfigFile.endLine(section.orElseThrow()), indented(lines(added), column(entries.get(0))));
        }
    }

    private void change(List<String> lines, NodeTuple entry, Environment before, @Nullable Environment after) {
        if (after == null || ((MappingNode) entry.getValueNode()).getFlowStyle() != DumperOptions.FlowStyle.BLOCK) {
            replace(lines, entry, after == null ? List.of() : lines(after));
            return;
        }
        Map<String, NodeTuple> written = keysOf(entry);
        Map<String, List<String>> old = keys(before);
        Map<String, List<String>> wanted = keys(after);
        List<NodeTuple> inOrder = List.copyOf(written.values());
        List<String> added = wanted.entrySet().stream()
                .filter(key -> !written.containsKey(key.getKey()))
                .flatMap(key -> key.getValue().stream())
                .toList();
        lines.addAll(ConfigFile.endLine(entry), indented(added, column(inOrder.get(0))));
        for (int i = inOrder.size() - 1; i >= 0; i--) {
            String key = file.scalar(inOrder.get(i).getKeyNode());
            if (!Objects.equals(old.get(key), wanted.get(key))) {
                replace(lines, inOrder.get(i), wanted.getOrDefault(key, List.of()));
            }
        }
        if (!before.name().equals(after.name())) {
            Node name = entry.getKeyNode();
            String line = lines.get(name.getStartMark().getLine());
            lines.set(
                    name.getStartMark().getLine(),
                    " ".repeat(column(entry))
                            + nameOf(after)
                            + line.substring(
                                    line.offsetByCodePoints(0, name.getEndMark().getColumn())));
        }
    }

    private static void replace(List<String> lines, NodeTuple entry, List<String> others) {
        List<String> old = lines.subList(entry.getKeyNode().getStartMark().getLine(), ConfigFile.endLine(entry));
        old.clear();
        old.addAll(indented(others, column(entry)));
    }

    private static List<String> lines(Environment environment) {
        List<String> lines = new ArrayList<>(List.of(nameOf(environment) + ":"));
        keys(environment).values().forEach(key -> lines.addAll(indented(key, 2)));
        return lines;
    }

    private static String nameOf(Environment environment) {
        return new Yaml().dump(environment.name()).strip();
    }

    /** The lines of each key that has something to say. */
    private static Map<String, List<String>> keys(Environment environment) {
        Map<String, List<String>> keys = new LinkedHashMap<>();
        BiConsumer<String, List<?>> put = (key, values) -> {
            if (!values.isEmpty()) {
                // A single pattern would be split at its commas.
                boolean single = values.size() == 1 && !values.get(0).toString().contains(",");
                keys.put(key, ConfigFile.yaml(key, single || key.equals(AFTER) ? values.get(0) : values));
            }
        };
        put.accept(AFTER, Stream.ofNullable(environment.after()).toList());
        put.accept(CONN_STRING, environment.connectionStrings());
        put.accept(CONNECTION, environment.savedConnections());
        put.accept(DATABASES, environment.databases());
        put.accept(TENANTS, environment.tenants());
        if (environment.production() != Environment.soundsLikeProduction(environment.name())) {
            put.accept(PRODUCTION, List.of(environment.production()));
        }
        for (ConfigKey key : environment.options().keys()) {
            List<String> values = environment.options().list(key);
            keys.put(key.key(), values.isEmpty() ? List.of(key.key() + ": []") : ConfigFile.yaml(key, values));
        }
        return keys;
    }

    private static int column(NodeTuple entry) {
        return entry.getKeyNode().getStartMark().getColumn();
    }

    private static List<String> indented(List<String> lines, int columns) {
        return lines.stream().map(line -> " ".repeat(columns) + line).toList();
    }

    /** A mistake in the environment itself, such as a password, is reported as reading it would be. */
    private String verified(String text, Set<Environment> expected) {
        ConfigFile written;
        try {
            written = new ConfigFile(new SourceFile(file.file().name(), text));
            if (!written.config().equals(file.config())) {
                throw new PistaException("another option would change");
            }
        } catch (PistaException e) {
            throw new PistaException(file.layoutRefusal(), e);
        }
        if (!Set.copyOf(written.environments().all()).equals(expected)) {
            throw new PistaException(file.layoutRefusal());
        }
        return text;
    }
}
