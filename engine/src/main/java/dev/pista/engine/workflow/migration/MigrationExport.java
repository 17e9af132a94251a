package dev.pista.engine.workflow.migration;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The files that add a plan to a folder of migrations. Nothing is written before {@link #write}. */
public final class MigrationExport {
    public static final String DEFAULT_NAME = "schema_changes";

    private static final int MOST_NUMBERS = 12;
    private static final int LONGEST_NAME = 80;

    /** Flyway's lock keys start with the letters "Fl". An online step would wait for ever for a transaction that holds one. */
    private static final String FLYWAY_LOCK_GUARD = """
            DO $$ BEGIN
              IF EXISTS (SELECT FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_activity a USING (pid)
                         WHERE l.locktype = 'advisory' AND l.classid = 18028 AND l.granted
                           AND a.datname = current_database() AND a.state = 'idle in transaction')
              THEN RAISE EXCEPTION 'this migration would wait for ever for the lock of Flyway itself'
                USING HINT = 'Set flyway.postgresql.transactional.lock=false.';
              END IF;
            END $$;""";

    /**
     * What to export to.
     *
     * @param name for the files; anything but letters and digits becomes an underscore
     * @param transaction whether all of the plan should be one migration
     * @param force whether to go on although the database has not run the folder's last migration
     */
    public record Request(
            MigrationFolder folder,
            MigrationTool tool,
            String name,
            ApplyOptions.Transaction transaction,
            Timeouts timeouts,
            PreSql preSql,
            boolean force) {}

    private final Request request;
    private final List<MigrationFile> files = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    private MigrationExport(Request request) {
        this.request = request;
    }

    /** Works out the files for a plan that the session has made under these options. An empty plan has none. */
    public static MigrationExport of(
            PlanningSession session, Blueprint blueprint, PlanOptions options, Request request, Instant now) {
        MigrationExport export = new MigrationExport(request);
        if (!blueprint.plan().isEmpty()) {
            export.requireSameTool();
            export.spareHistoryTable(blueprint.plan());
            if (blueprint.plan().rewrites().stream()
                    .flatMap(rewrite -> rewrite.copies().stream())
                    .anyMatch(copy -> copy.resumed())) {
                throw new PistaException(
                        "the plan resumes an online rewrite that only this database has begun; finish or abandon that first");
            }
            export.requireLastVersion(session.connection());
            export.add(session, blueprint, options, now);
        }
        return export;
    }

    /** The same on a connection of its own, for a plan that was reviewed earlier. It fails if the source now gives another. */
    public static MigrationExport ofReviewed(
            Target target, PlanSource.Declared source, Plan reviewed, Request request) {
        try (PlanningSession session =
                PlanningSession.open(target, source.options().scope(), new Cancellation())) {
            Blueprint blueprint = session.blueprint(source.declarations().apply(session), source.options());
            if (!statements(blueprint.plan()).equals(statements(reviewed))) {
                throw new PistaException("the database has changed since the plan was made; review the new plan");
            }
            return of(session, blueprint, source.options(), request, Instant.now());
        }
    }

    private static List<String> statements(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }

    public List<MigrationFile> files() {
        return List.copyOf(files);
    }

    /** What whoever runs the migrations must know. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Writes all the files or none, and never over an existing one. */
    public void write() {
        MigrationFolder folder = request.folder();
        if (!MigrationFolder.read(folder.path()).last(request.tool()).equals(folder.last(request.tool()))) {
            throw new PistaException("the migrations in " + folder.path() + " have changed meanwhile; export again");
        } else if (!files.isEmpty()) {
            folder.add(files);
        }
    }

    private void add(PlanningSession session, Blueprint blueprint, PlanOptions options, Instant now) {
        MigrationTool tool = request.tool();
        String name = fileName(request.name());
        boolean whole = asOneTransaction(blueprint.plan());
        Plan plan = whole ? LockAnalyzer.asOneTransaction(blueprint.plan()) : blueprint.plan();
        List<MigrationSteps> parts = whole ? List.of(MigrationSteps.whole(plan)) : MigrationSteps.of(plan);
        List<Version> versions = request.folder().nextVersions(tool, parts.size(), now);
        ScriptWriter writer = new ScriptWriter(tool, request.timeouts(), warnings::add);
        List<String> aboutDowns = new ArrayList<>();
        List<MigrationScript> downs = request.folder().takesDownScripts(tool)
                ? new DownScripts(session, writer, options, request.preSql(), aboutDowns::add)
                        .of(blueprint, parts, versions)
                : null;
        for (int i = 0; i < parts.size(); i++) {
            MigrationSteps part = parts.get(i);
            MigrationScript up = writer.write(plan, part, request.preSql());
            if (tool == MigrationTool.FLYWAY
                    && !part.transactional()
                    && waitsForOlderSnapshots(plan.steps().get(part.start()))) {
                warnings.add(
                        "run Flyway with flyway.postgresql.transactional.lock=false, or the online steps would wait for ever for its own lock");
                up = up.after(MigrationScript.Entry.of(FLYWAY_LOCK_GUARD));
            }
            String summary = part.label() + (part.transactional() ? "" : ", outside a transaction");
            files.addAll(new Migration(
                            versions.get(i),
                            parts.size() == 1 ? name : name + "_" + (i + 1) + "_of_" + parts.size(),
                            summary,
                            up.after(heading(plan, part)),
                            downs == null ? null : downs.get(i))
                    .files(tool));
        }
        if (options.has(PlanOptions.Switch.ONLINE)) {
            warnOfBlocking(plan);
        }
        if (!plan.skipped().isEmpty()) {
            warnings.add(
                    "the export leaves out " + Words.count(plan.skipped().size(), "drop") + " that the plan skips");
        }
        // They can be many, and matter less than those about going forward.
        warnings.addAll(aboutDowns);
    }

    private static boolean waitsForOlderSnapshots(Step step) {
        return step.role() == Step.Role.BATCHES || Tokens.words(step.sql()).contains("concurrently");
    }

    /** An online plan takes the plain form for an empty table, and that table may be large where the migration runs. */
    private void warnOfBlocking(Plan plan) {
        List<String> numbers = IntStream.range(0, plan.steps().size())
                .filter(index -> {
                    Impact impact = plan.steps().get(index).impact();
                    return impact.heaviestWork() != Work.NONE
                            && impact.strongestLock()
                                    .filter(LockMode::blocksWrites)
                                    .isPresent();
                })
                .mapToObj(index -> String.valueOf(index + 1))
                .toList();
        if (!numbers.isEmpty()) {
            warnings.add("although the plan is online, clients are blocked while a table is scanned or rewritten in "
                    + (numbers.size() == 1 ? "step " : "steps ") + Words.list(numbers, MOST_NUMBERS));
        }
    }

    private static MigrationScript.Entry heading(Plan plan, MigrationSteps part) {
        List<String> lines = new ArrayList<>();
        lines.add("Exported by Pista: " + part.label() + " of a plan of "
                + Words.count(plan.steps().size(), "step") + ".");
        if (part.transactional()) {
            lines.add("This is one transaction, so each lock is held until its end.");
        } else {
            lines.add("This runs outside a transaction.");
            if (plan.steps().get(part.start()).action() instanceof IndexAction.CreateIndex) {
                lines.add("If it fails, drop the invalid index that it leaves before you try again.");
            }
        }
        return MigrationScript.Entry.saying(lines);
    }

    private boolean asOneTransaction(Plan plan) {
        Optional<String> obstacle = MigrationSteps.obstacle(plan);
        if (request.transaction() == ApplyOptions.Transaction.REQUIRED && obstacle.isPresent()) {
            throw new PistaException("the plan cannot be one transaction, because it contains " + obstacle.get());
        }
        return request.transaction() != ApplyOptions.Transaction.PER_STATEMENT && obstacle.isEmpty();
    }

    private static String fileName(String wanted) {
        String name = wanted.replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_").replaceAll("^_|_$", "");
        if (name.isEmpty()) {
            throw new PistaException("the name of a migration needs a letter or a digit");
        }
        return Quoting.truncate(name, LONGEST_NAME);
    }

    private void requireSameTool() {
        request.folder().tool().filter(found -> found != request.tool()).ifPresent(found -> {
            throw new PistaException(request.folder().path() + " holds migrations for " + found.label() + ", not for "
                    + request.tool().label());
        });
    }

    /** The files seldom declare it, so a plan that may drop tables would drop it. */
    private void spareHistoryTable(Plan plan) {
        String table = request.tool().historyTable();
        for (Step step : plan.steps()) {
            ObjectId id = step.subject();
            if (id != null && (id.kind() == Kind.TABLE ? id.name() : id.parent()).equals(table)) {
                throw new PistaException("the plan changes " + table + ", in which "
                        + request.tool().label() + " keeps its history. Add that table to exclude in pista.yml");
            }
        }
    }

    /** A plan from a database that lags behind the folder repeats what the last migrations do, as a second export would. */
    private void requireLastVersion(Connection connection) {
        MigrationTool tool = request.tool();
        Version last = request.folder().last(tool).orElse(null);
        if (last == null || request.force()) {
            return;
        }
        String unknown =
                "could not check that the database has run version " + last.text() + ", the last in the folder: ";
        try {
            List<String> tables = Rows.firstColumn(
                    connection,
                    "SELECT oid::regclass::text FROM pg_catalog.pg_class WHERE relkind = 'r' AND relname = "
                            + Quoting.literal(tool.historyTable()));
            List<String> applied = new ArrayList<>();
            for (String table : tables) {
                applied.addAll(Rows.firstColumn(connection, tool.appliedVersions(table)));
            }
            if (tables.isEmpty()) {
                warnings.add(unknown + "it has no table " + tool.historyTable());
            } else if (applied.stream()
                    .filter(text -> text.matches("\\d+([._]\\d+)*"))
                    .noneMatch(text -> new Version(text).compareTo(last) == 0)) {
                throw new PistaException("the database has not run version " + last.text()
                        + ", the last in the folder, so the plan may repeat it. Run " + tool.label()
                        + " on this database first");
            }
        } catch (SQLException failure) {
            warnings.add(unknown + ServerErrors.describe(failure));
        }
    }
}
