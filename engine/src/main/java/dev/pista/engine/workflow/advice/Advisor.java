package dev.pista.engine.workflow.advice;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.SequenceUsage;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.database.catalog.Upkeep;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.lint.AdviceRule;
import dev.pista.engine.workflow.lint.Finding;
import dev.pista.engine.workflow.lint.Fix;
import dev.pista.engine.workflow.lint.Ignores;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.lint.RuleSwitches;
import dev.pista.engine.workflow.lint.Widening;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a database against the {@link AdviceRule}s. */
public final class Advisor {
    private final RuleSwitches switches;
    private final Predicate<Name> inScope;
    private final List<Finding> findings = new ArrayList<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    private Advisor(Config config) {
        switches = RuleSwitches.of(config);
        Scope scope = config.scope();
        ScopeFilter filter = new ScopeFilter(scope, Schema.EMPTY);
        boolean everywhere = !config.isOn(ConfigKey.SCHEMAS);
        // The copies of an online rewrite are not in use yet.
        inScope = name -> (everywhere
                        ? !name.schema().startsWith(UnfinishedRewrite.SCHEMA_PREFIX)
                        : scope.schemas().contains(name.schema()))
                && filter.passesPatterns(name.name());
    }

    /** Looks in every schema, unless the config names some. The warnings say what could not be looked at. */
    public static Linter.Report advise(Target target, Config config, Cancellation cancellation) {
        Advisor advisor = new Advisor(config);
        Connection connection = Connections.open(target, true, cancellation);
        try {
            if (config.isOn(ConfigKey.SCHEMAS)) {
                advisor.checkSchemas(CatalogReader.schemaNames(connection), config.scope());
            }
            if (advisor.switches.isOn(AdviceRule.KEY_RUNNING_OUT)) {
                advisor.checkSequences(SequenceUsage.read(connection, advisor.inScope));
            }
            advisor.checkUpkeep(Upkeep.read(connection));
        } finally {
            Connections.close(connection);
        }
        return new Linter.Report(List.copyOf(advisor.findings), List.copyOf(advisor.warnings));
    }

    /**
     * The advice with the places where files declare its objects, and without what their directives silence. Only there
     * does it keep its fix.
     */
    public static List<Finding> placed(List<Finding> advice, Declarations declared, SchemaMap toFiles) {
        Ignores ignores = new Ignores(declared);
        List<Finding> placed = new ArrayList<>();
        for (Finding finding : advice) {
            ObjectId id = toFiles.applyTo(finding.subject());
            Position position = declared.position(id);
            if (ignores.silences(id, finding.rule())) {
                continue;
            }
            Fix fix = null;
            String message = finding.message();
            if (position != null
                    && finding.fix() instanceof Fix.Remove
                    && declared.schema().has(id)) {
                fix = new Fix.Remove(id, false);
            } else if (position != null && finding.fix() instanceof Fix.Widen) {
                boolean pending = Widening.isWide(id, declared);
                fix = pending ? null : new Fix.Widen(id);
                message += pending ? "; the files already widen it" : "";
            }
            placed.add(new Finding(finding.rule(), finding.reason(), id, finding.object(), position, message, fix));
        }
        return placed;
    }

    private void checkSchemas(List<String> existing, Scope scope) {
        for (String schema : scope.schemas()) {
            if (!existing.contains(schema)) {
                warn("the database has no schema " + quote(schema));
            }
        }
    }

    private void checkSequences(List<SequenceUsage> sequences) {
        List<String> unread = new ArrayList<>();
        for (SequenceUsage sequence : sequences) {
            Long last = sequence.last();
            if (last == null) {
                unread.add(sequence.name().sql());
                continue;
            }
            for (Headroom tight : Headroom.runningOut(sequence, last)) {
                ObjectId id = tight.subject();
                if (inScope.test(id.isMember() ? id.parentName() : id.qualifiedName())) {
                    report(
                            AdviceRule.KEY_RUNNING_OUT,
                            id,
                            id.kind().label(),
                            tight.message(),
                            tight.widens() ? new Fix.Widen(id) : null);
                }
            }
        }
        if (!unread.isEmpty()) {
            warn("cannot read " + Words.count(unread.size(), "sequence") + ", whose keys may be running out: "
                    + Words.list(unread, 5) + "; that takes the SELECT privilege, and for an unlogged one the primary");
        }
    }

    private void checkUpkeep(Upkeep upkeep) {
        for (Upkeep.IndexState index : upkeep.invalid()) {
            reportIndex(
                    AdviceRule.INVALID_INDEX,
                    index,
                    index.partitioned()
                            ? "it is invalid until every partition of " + index.table()
                                    + " has a valid index attached to it"
                            : "it is invalid, as a failed concurrent build leaves it; run REINDEX INDEX CONCURRENTLY, or drop it",
                    null);
        }
        for (Upkeep.Unvalidated constraint : upkeep.unvalidated()) {
            ObjectId id = constraint.id();
            if (inScope.test(id.parentName())) {
                report(
                        AdviceRule.CONSTRAINT_NOT_VALIDATED,
                        id,
                        constraint.foreignKey() ? "foreign key" : id.kind().label(),
                        "it was added NOT VALID and never validated; run VALIDATE CONSTRAINT",
                        null);
            }
        }
        if (!upkeep.counting().tracked()) {
            if (switches.isOn(AdviceRule.UNUSED_INDEX)) {
                warn("track_counts is off, so unused indexes cannot be found");
            }
            return;
        }
        for (Upkeep.IndexState index : upkeep.unused()) {
            String key = index.foreignKey();
            reportIndex(
                    AdviceRule.UNUSED_INDEX,
                    index,
                    "never used (" + Words.bytes(index.bytes()) + "); " + age(upkeep.counting()) + "; "
                            + (key == null
                                    ? ""
                                    : "foreign key " + quote(key) + " needs it when a referenced row is deleted; ")
                            + (upkeep.counting().standby()
                                    ? "this is a standby, so check the primary and the other standbys too"
                                    : "each standby counts its own scans, so check the standbys too"),
                    key == null ? new Fix.Remove(ObjectId.of(Kind.INDEX, index.name()), false) : null);
        }
    }

    /** Statistics outlast a clean restart and not a crash, and the server does not say which its last one was. */
    private static String age(Upkeep.Counting counting) {
        Duration sinceReset = counting.sinceReset();
        return sinceReset != null
                ? "the statistics were reset " + roughly(sinceReset) + " ago"
                : "the statistics were never reset, and the server started " + roughly(counting.uptime()) + " ago";
    }

    private static String roughly(Duration time) {
        return time.toDays() > 1
                ? Words.count(time.toDays(), "day")
                : time.toHours() > 1 ? Words.count(time.toHours(), "hour") : Words.count(time.toMinutes(), "minute");
    }

    private void reportIndex(AdviceRule rule, Upkeep.IndexState index, String message, @Nullable Fix fix) {
        if (inScope.test(index.table())) {
            report(rule, ObjectId.of(Kind.INDEX, index.name()), "index", message, fix);
        }
    }

    private void report(AdviceRule rule, ObjectId id, String noun, String message, @Nullable Fix fix) {
        if (switches.isOn(rule)) {
            findings.add(new Finding(rule.label(), rule.reason(), id, Finding.describe(id, noun), null, message, fix));
        }
    }

    private void warn(String message) {
        warnings.add(Diagnostic.warning(message, null));
    }
}
