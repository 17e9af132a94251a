package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.RoutineOptionContext;
import dev.pista.engine.text.grammar.SqlParser.SettingContext;
import dev.pista.engine.text.grammar.SqlParser.SignedNumberContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The clauses of {@code CREATE FUNCTION} and {@code ALTER FUNCTION} that set a routine's traits and settings. */
final class RoutineOptions {
    /** The settings whose items PostgreSQL keeps apart. It joins those of any other with commas. */
    private static final Set<String> LISTS = Set.of(
            "search_path",
            "temp_tablespaces",
            "session_preload_libraries",
            "local_preload_libraries",
            "shared_preload_libraries");

    /** A setting's new value, or none to take it away. The name {@code all} stands for every setting. */
    private record Change(String name, @Nullable List<String> values) {}

    private final List<Change> changes = new ArrayList<>();
    private Routine.@Nullable Volatility volatility;
    private @Nullable Boolean strict;
    private @Nullable Boolean securityDefiner;
    private @Nullable Boolean leakproof;
    private @Nullable String parallel;
    private @Nullable Float cost;
    private @Nullable Float rows;
    private @Nullable Name support;
    private boolean window;
    private boolean readable = true;

    RoutineOptions(StatementScope in, List<RoutineOptionContext> options) {
        options.forEach(option -> read(in, option));
    }

    /** False if a clause means something that files alone cannot tell, so that the routine must be left as it is. */
    boolean isReadable() {
        return readable;
    }

    Routine applyTo(Routine routine) {
        Routine.Traits old = routine.traits();
        Routine.Traits traits = new Routine.Traits(
                requireNonNullElse(volatility, old.volatility()),
                requireNonNullElse(strict, old.strict()),
                requireNonNullElse(securityDefiner, old.securityDefiner()),
                requireNonNullElse(leakproof, old.leakproof()),
                requireNonNullElse(parallel, old.parallel()),
                requireNonNullElse(cost, old.cost()),
                requireNonNullElse(rows, old.rows()),
                window || old.window(),
                support != null ? support : old.support());
        return new Routine(
                routine.name(),
                routine.parameters(),
                routine.returns(),
                routine.returnsSet(),
                routine.language(),
                routine.body(),
                traits,
                settings(routine.settings()));
    }

    private List<Routine.Setting> settings(List<Routine.Setting> before) {
        Map<String, Routine.Setting> settings = new LinkedHashMap<>();
        before.forEach(setting -> settings.put(setting.name(), setting));
        for (Change change : changes) {
            if (change.values() != null) {
                settings.put(change.name(), new Routine.Setting(change.name(), change.values()));
            } else {
                settings.keySet()
                        .removeIf(name ->
                                change.name().equals("all") || change.name().equals(name));
            }
        }
        return List.copyOf(settings.values());
    }

    private void read(StatementScope in, RoutineOptionContext node) {
        Source source = in.source();
        switch (Source.first(node)) {
            case SqlParser.IMMUTABLE, SqlParser.STABLE, SqlParser.VOLATILE ->
                volatility = Routine.Volatility.valueOf(source.keywords(node));
            case SqlParser.STRICT, SqlParser.RETURNS, SqlParser.CALLED -> strict = node.CALLED() == null;
            case SqlParser.EXTERNAL, SqlParser.SECURITY -> securityDefiner = node.DEFINER() != null;
            case SqlParser.NOT, SqlParser.LEAKPROOF -> leakproof = node.NOT() == null;
            case SqlParser.PARALLEL -> parallel = source.value(node).toUpperCase(Locale.ROOT);
            case SqlParser.COST -> cost = number(source, node.signedNumber());
            case SqlParser.ROWS -> rows = number(source, node.signedNumber());
            case SqlParser.SUPPORT -> support = in.resolve(Kind.ROUTINE, node.qualifiedName());
            case SqlParser.WINDOW -> window = true;
            case SqlParser.TRANSFORM -> giveUp(in, node, "TRANSFORM is not managed");
            case SqlParser.SET -> readSetting(in, node.setting());
            case SqlParser.RESET -> changes.add(new Change(SettingReader.name(source, node.resetSetting()), null));
            default -> {
                // The body and the language are no traits.
            }
        }
    }

    private void readSetting(StatementScope in, SettingContext node) {
        String name = SettingReader.name(in.source(), node);
        List<String> values = in.source().values(node.word());
        if (node.CURRENT() == null) {
            changes.add(new Change(
                    name,
                    values.isEmpty() ? null : LISTS.contains(name) ? values : List.of(String.join(", ", values))));
        } else if (name.equals("search_path") && in.settings().writtenPath() != null) {
            changes.add(new Change(name, in.settings().writtenPath()));
        } else {
            giveUp(in, node, "SET ... FROM CURRENT depends on the session; write the value out");
        }
    }

    private void giveUp(StatementScope in, ParserRuleContext node, String reason) {
        readable = false;
        in.warn(in.source().span(node), "the routine is ignored: " + reason);
    }

    private static float number(Source source, SignedNumberContext node) {
        String text = source.value(node).replace("_", "");
        return text.matches("-?0[xXoObB].*") ? (float) source.integer(node) : Float.parseFloat(text);
    }
}
