package dev.pista.engine.source;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Assembler;
import dev.pista.engine.source.draft.Instruction;
import dev.pista.engine.source.draft.Mention;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.draft.Site;
import dev.pista.engine.source.read.ParsedStatement;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files that have been read. What they declare may still depend on a database, for the names that they only use. */
public final class ParsedFiles {
    private final ScriptWalk walk;
    private final List<String> searchPath;
    private final List<Diagnostic> refusals;
    private List<UnreadStatement> preSql = List.of();
    private @Nullable Declarations offline;
    private List<Mention> mentions = List.of();
    /** Set once it is known that no database changes what the files declare. */
    private boolean selfContained;

    ParsedFiles(ScriptWalk walk, List<String> searchPath) {
        this(walk, searchPath, List.of());
    }

    private ParsedFiles(ScriptWalk walk, List<String> searchPath, List<Diagnostic> refusals) {
        this.walk = walk;
        this.searchPath = searchPath;
        this.refusals = refusals;
    }

    /** The files that were given and those that they include. */
    public List<SourceFile> files() {
        return List.copyOf(walk.files.values());
    }

    /** The same, with an error if every file is blank, which would otherwise mean that everything should go. */
    public ParsedFiles refusingBlankInput() {
        return files().stream().allMatch(SourceFile::isBlank)
                ? new ParsedFiles(
                        walk,
                        searchPath,
                        walk.unread.stream()
                                .map(blank -> UnreadStatement.blankFile(blank.position(), ""))
                                .toList())
                : this;
    }

    /** The same files, for a database on which these scripts will have run. */
    public synchronized ParsedFiles after(List<String> scripts) {
        ParsedFiles copy = new ParsedFiles(walk, searchPath, refusals);
        copy.offline = offline;
        copy.mentions = mentions;
        copy.selfContained = selfContained;
        copy.preSql = scripts.stream()
                .map(sql -> new UnreadStatement(UnreadStatement.Form.PRE_SQL, sql, new Position("pre-SQL", 1, 1, 0, 0)))
                .toList();
        return copy;
    }

    /** The errors and warnings that need no database, in file order. */
    public List<Diagnostic> diagnostics() {
        return declarations().diagnostics();
    }

    /** The errors that show in single statements, whatever the other statements and files declare. */
    public List<Diagnostic> statementErrors() {
        return Stream.concat(
                        walk.diagnostics.stream().filter(Diagnostic::isError),
                        errors(walk.statements, outside(null)).stream())
                .toList();
    }

    static List<Diagnostic> errors(List<ScriptWalk.Placed> statements, Outside outside) {
        List<Diagnostic> errors = new ArrayList<>();
        visit(
                statements,
                outside,
                (reading, site) -> reading.problems().forEach(problem -> errors.add(placed(problem, site))));
        return errors.stream().filter(Diagnostic::isError).toList();
    }

    /** What the files say when no database can be asked. */
    public synchronized Declarations declarations() {
        if (offline == null) {
            Outside outside = outside(null);
            Assembler assembler = assembler(outside);
            offline = assembler.assemble();
            mentions = assembler.mentions();
            selfContained = !outside.wasConsulted();
        }
        return offline;
    }

    public synchronized Declarations declarations(Surroundings surroundings) {
        Declarations declared = selfContained
                ? declarations()
                : assembler(outside(surroundings)).assemble();
        return preSql.isEmpty()
                ? declared
                : declared.withUnread(Stream.concat(declared.unread().stream(), preSql.stream())
                        .toList());
    }

    /** The statements and clauses that add to a declaration, for tools that rewrite one. */
    public synchronized List<Mention> mentions() {
        declarations();
        return mentions;
    }

    /** Where each statement starts, and the search path that it is read under. */
    public List<Site> sites() {
        List<Site> sites = new ArrayList<>();
        visit(walk.statements, outside(null), (reading, site) -> sites.add(site));
        return sites;
    }

    private Outside outside(@Nullable Surroundings surroundings) {
        return new Outside(searchPath, surroundings, walk.declared);
    }

    private Assembler assembler(Outside outside) {
        Assembler assembler = new Assembler(outside, walk.order);
        refusals.forEach(assembler::report);
        walk.diagnostics.forEach(assembler::report);
        walk.unread.forEach(assembler::leaveUnread);
        visit(walk.statements, outside, (reading, site) -> {
            for (Instruction instruction : reading.instructions()) {
                assembler.add(instruction, site);
            }
            for (ParsedStatement.Problem problem : reading.problems()) {
                assembler.report(placed(problem, site));
            }
            assembler.excuse(reading.unreadNames());
            if (reading.skipped() != null) {
                assembler.skip(
                        reading.skipped().message(),
                        site.position(reading.skipped().span()));
            }
        });
        return assembler;
    }

    private static void visit(
            List<ScriptWalk.Placed> statements, Outside outside, BiConsumer<ParsedStatement, Site> visitor) {
        for (ScriptWalk.Placed placed : statements) {
            visitor.accept(placed.statement().reading(placed.settings(), outside), placed.site());
        }
    }

    private static Diagnostic placed(ParsedStatement.Problem problem, Site site) {
        return new Diagnostic(problem.severity(), problem.message(), site.position(problem.span()));
    }
}
