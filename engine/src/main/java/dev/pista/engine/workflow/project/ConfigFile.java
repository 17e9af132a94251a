package dev.pista.engine.workflow.project;

import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A YAML map of options: pistachio's config file, plus the keys {@code format-version} and {@code files}. Values are
 * taken as they are written, so a schema named {@code no} or a password of {@code 007} stays what it is.
 */
public final class ConfigFile {
    public static final int VERSION = 1;

    private static final String VERSION_KEY = "format-version";
    private static final List<ConfigKey> SECRETS =
            List.of(ConfigKey.CONN_STRING, ConfigKey.PASSWORD, ConfigKey.SCRATCH);

    private final SourceFile file;
    private final List<NodeTuple> entries;

    /** Reads the YAML; {@link #config()} checks what it says. */
    public ConfigFile(SourceFile file) {
        this.file = file;
        Node root = compose(file);
        if (root instanceof MappingNode map) {
            entries = map.getValue();
        } else if (root == null || isNull(root)) {
            entries = List.of();
        } else {
            throw error(root, "expected a map of options, such as \"schemas: [public]\"");
        }
    }

    /** Whether the file is a project's, rather than one written for pistachio. */
    public boolean isVersioned() {
        return entry(VERSION_KEY).isPresent();
    }

    public Config config() {
        checkVersion();
        Config config = Config.EMPTY;
        Set<String> seen = new HashSet<>();
        Set<String> unknown = new TreeSet<>();
        for (NodeTuple entry : entries) {
            String name = scalar(entry.getKeyNode());
            ConfigKey key = ConfigKey.named(name).orElse(null);
            if (!seen.add(name)) {
                throw error(entry.getKeyNode(), name + " is set twice");
            } else if (key != null) {
                config = with(config, key, entry.getValueNode());
            } else if (!name.equals(VERSION_KEY) && !name.equals(EnvironmentSection.KEY)) {
                unknown.add(name);
            }
        }
        if (!unknown.isEmpty()) {
            throw new PistaException(file.name() + ": unknown config key(s): " + String.join(", ", unknown));
        }
        return config;
    }

    /** Checks what the section {@code environments} says, which {@link #config()} passes over. */
    public Environments environments() {
        return new EnvironmentSection(this).read();
    }

    /**
     * The text of the file with one environment added, changed or removed. All other lines stay as they are.
     *
     * @param name what the environment is called now; null for a new one
     * @param wanted null to remove it
     */
    public String textWithEnvironment(@Nullable String name, @Nullable Environment wanted) {
        return new EnvironmentSection(new ConfigFile(new SourceFile(file.name(), textFor(config()))))
                .textWith(name, wanted);
    }

    /**
     * The text of the file with the given options. The lines of those that do not change stay as they are, and so do
     * the comments between options. An option that can hold a secret is never written.
     */
    public String textFor(Config wanted) {
        Config current = config();
        String lineBreak = file.text().contains("\r\n") ? "\r\n" : "\n";
        List<String> lines = new ArrayList<>(file.text().lines().toList());
        for (int i = entries.size() - 1; i >= 0; i--) {
            NodeTuple entry = entries.get(i);
            ConfigKey key = ConfigKey.named(scalar(entry.getKeyNode())).orElse(null);
            if (key != null && !SECRETS.contains(key) && !current.list(key).equals(wanted.list(key))) {
                List<String> old =
                        lines.subList(entry.getKeyNode().getStartMark().getLine(), endLine(entry));
                old.clear();
                old.addAll(yaml(key, wanted.list(key)));
            }
        }
        if (!isVersioned()) {
            int first = entries.isEmpty()
                    ? lines.size()
                    : entries.get(0).getKeyNode().getStartMark().getLine();
            lines.add(first, VERSION_KEY + ": " + VERSION);
        }
        for (ConfigKey key : wanted.keys()) {
            if (!SECRETS.contains(key) && entry(key.key()).isEmpty()) {
                lines.addAll(yaml(key, wanted.list(key)));
            }
        }
        return verified(String.join(lineBreak, lines) + lineBreak, wanted);
    }

    /** Lines are edited on the assumption of one option after another; YAML has other layouts. */
    private String verified(String text, Config wanted) {
        String refusal = layoutRefusal();
        Config written;
        try {
            written = new ConfigFile(new SourceFile(file.name(), text)).config();
        } catch (PistaException e) {
            throw new PistaException(refusal, e);
        }
        for (ConfigKey key : ConfigKey.values()) {
            List<String> expected = SECRETS.contains(key) ? config().list(key) : wanted.list(key);
            if (!written.list(key).equals(expected)) {
                throw new PistaException(refusal);
            }
        }
        return text;
    }

    String layoutRefusal() {
        return "cannot change " + file.name() + " without disturbing its layout; edit it by hand";
    }

    SourceFile file() {
        return file;
    }

    /** Just past the last line of the entry's own text. */
    static int endLine(NodeTuple entry) {
        Node last = entry.getValueNode();
        if (last instanceof SequenceNode list && list.getFlowStyle() == DumperOptions.FlowStyle.BLOCK) {
            last = list.getValue().get(list.getValue().size() - 1);
        }
        int end = last instanceof MappingNode map && map.getFlowStyle() == DumperOptions.FlowStyle.BLOCK
                ? endLine(map.getValue().get(map.getValue().size() - 1))
                : last.getEndMark().getLine() + (last.getEndMark().getColumn() == 0 ? 0 : 1);
        return Math.max(end, entry.getKeyNode().getStartMark().getLine() + 1);
    }

    static List<String> yaml(ConfigKey key, List<String> values) {
        if (values.isEmpty()) {
            return List.of();
        }
        String last = values.get(values.size() - 1);
        Object value = switch (key.type()) {
            case SWITCH -> Boolean.valueOf(last);
            case NUMBER -> Integer.valueOf(last);
            case TEXT, PATH, DURATION -> last;
            case LIST, PATHS, PATTERNS -> values;
            case PAIRS -> SchemaMap.parse(values).pairs();
        };
        return yaml(key.key(), value);
    }

    static List<String> yaml(String key, Object value) {
        DumperOptions layout = new DumperOptions();
        layout.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        layout.setIndicatorIndent(2);
        layout.setSplitLines(false);
        layout.setIndentWithIndicator(true);
        return new Yaml(layout).dump(Map.of(key, value)).lines().toList();
    }

    Config with(Config config, ConfigKey key, Node node) {
        if (key.isFlagOnly()) {
            throw error(node, key.key() + " cannot be set in a config file; pass " + key.flag());
        } else if (isNull(node)) {
            return config;
        }
        List<String> texts = new ArrayList<>();
        if (node instanceof ScalarNode scalar) {
            texts.addAll(ConfigValues.split(key, scalar.getValue()));
        } else if (node instanceof SequenceNode list && key.type().takesMany()) {
            list.getValue().forEach(item -> texts.add(scalar(item)));
        } else if (node instanceof MappingNode map && key.type() == ConfigKey.Type.PAIRS) {
            map.getValue().forEach(pair -> texts.add(scalar(pair.getKeyNode()) + "=" + scalar(pair.getValueNode())));
        } else {
            throw error(node, key.key() + ": expected " + (key.type().takesMany() ? "a list" : "a single value"));
        }
        try {
            return config.with(key, texts);
        } catch (PistaException e) {
            throw error(node, key.key() + ": " + e.getMessage());
        }
    }

    private void checkVersion() {
        entry(VERSION_KEY).map(NodeTuple::getValueNode).ifPresent(version -> {
            if (!scalar(version).equals(Integer.toString(VERSION))) {
                throw error(version, VERSION_KEY + " is " + scalar(version) + ", and this pista reads " + VERSION);
            }
        });
    }

    Optional<NodeTuple> entry(String name) {
        return entries.stream()
                .filter(entry -> scalar(entry.getKeyNode()).equals(name))
                .findFirst();
    }

    /** The YAML of a file as it is written; null if it holds nothing. */
    public static @Nullable Node compose(SourceFile file) {
        try {
            return new Yaml(new LoaderOptions()).compose(new StringReader(file.text()));
        } catch (MarkedYAMLException e) {
            // Its own message quotes the line, which may hold a password.
            int line = e.getProblemMark().getLine() + 1;
            String advice =
                    file.text().contains("\u00A0") ? " (the file holds a no-break space, U+00A0; use a plain one)" : "";
            String context = e.getContext() == null ? "" : e.getContext() + ", ";
            String problem = e.getProblem().startsWith("found undefined alias")
                    ? "a value that starts with * needs quotes"
                    : e.getProblem();
            throw new PistaException(file.name() + ":" + line + ": not valid YAML: " + context + problem + advice);
        } catch (YAMLException e) {
            throw new PistaException(file.name() + ": not valid YAML: " + e.getMessage(), e);
        }
    }

    String scalar(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw error(node, "expected a single value");
    }

    static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    PistaException error(Node node, String message) {
        return new PistaException(file.name() + ":" + (node.getStartMark().getLine() + 1) + ": " + message);
    }
}
