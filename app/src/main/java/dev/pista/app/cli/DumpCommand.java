package dev.pista.app.cli;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.dump.Dump;
import dev.pista.engine.workflow.dump.DumpOptions;
import dev.pista.engine.workflow.dump.Dumper;
import dev.pista.engine.workflow.dump.JsonDump;
import dev.pista.engine.workflow.dump.SplitFolder;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@code pista dump} */
final class DumpCommand implements Command {
    @Override
    public String name() {
        return "dump";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                List.of(ConfigKey.NO_READ_ONLY),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                List.of(
                        ConfigKey.SPLIT,
                        ConfigKey.STALE,
                        ConfigKey.OMIT_SCHEMA,
                        ConfigKey.SORT_BY_DEPS,
                        ConfigKey.OMIT_PARTITION_CHILD_INDEX,
                        ConfigKey.EXPLAIN,
                        ConfigKey.NO_FORMAT,
                        ConfigKey.JSON));
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        if (config.isOn(ConfigKey.JSON)) {
            JsonDump dump = read(invocation, invocation.target(), JsonDump::of);
            invocation.output().line(dump.text());
            invocation.output().warnings(dump.warnings());
        } else {
            Target target = invocation.target();
            Dump dump = read(invocation, target, Dumper::dump);
            print(invocation, List.of(Quoting.comment("Connected to " + target.describe())), dump);
        }
        return Exit.SUCCESS;
    }

    private static <T> T read(Invocation invocation, Target target, BiFunction<Connection, DumpOptions, T> reader) {
        Config config = invocation.config();
        Connection connection =
                Connections.open(target, !config.isOn(ConfigKey.NO_READ_ONLY), invocation.cancellation());
        try {
            return reader.apply(connection, config.dumpOptions());
        } finally {
            Connections.close(connection);
        }
    }

    /** Prints the dump, or writes its files under {@code --split}. */
    static void print(Invocation invocation, List<String> opening, Dump dump) {
        Config config = invocation.config();
        List<String> lines = new ArrayList<>(opening);
        lines.add(Quoting.comment(
                "Dump of " + dump.census().describe(config.scope().schemas())));
        Optional<Path> split = config.path(ConfigKey.SPLIT);
        if (split.isPresent()) {
            SplitFolder.Stale stale = SplitFolder.Stale.valueOf(
                    config.text(ConfigKey.STALE).orElse("refuse").toUpperCase(Locale.ROOT));
            SplitFolder.Written written = SplitFolder.write(dump, invocation.resolve(split.get()), stale);
            lines.add(Quoting.comment("Wrote " + written.files() + " file(s) to " + split.get()));
            written.removed().forEach(name -> lines.add(Quoting.comment("Removed " + name)));
            invocation.output().warnings(written.warnings());
        } else {
            String text = dump.text().stripTrailing();
            if (!text.isEmpty()) {
                lines.add(text);
            }
        }
        invocation.output().sql(lines);
        invocation.output().warnings(dump.warnings());
    }
}
