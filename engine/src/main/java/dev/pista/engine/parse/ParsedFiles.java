package dev.pista.engine.parse;

import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Surroundings;
import dev.pista.engine.parse.draft.Assembler;
import dev.pista.engine.parse.draft.Instruction;
import dev.pista.engine.parse.draft.Mention;
import dev.pista.engine.parse.draft.Outside;
import dev.pista.engine.parse.draft.Site;
import dev.pista.engine.parse.read.FileSettings;
import dev.pista.engine.parse.read.Reading;
import dev.pista.engine.parse.script.Script;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Files that have been read. What they declare may still depend on a database, for the names that they only use. */
public final class ParsedFiles {
    private final List<SourceFile> files;
    private final List<Script<CachedStatement>> scripts;
    private final FileSettings initial;
    private final Set<ObjectId> declared;
    private @Nullable Declarations offline;
    private List<Mention> mentions = List.of();
    /** Set once it is known that no database changes what the files declare. */
    private boolean selfContained;

    ParsedFiles(
            List<SourceFile> files,
            List<Script<CachedStatement>> scripts,
            FileSettings initial,
            Set<ObjectId> declared) {
        this.files = List.copyOf(files);
        this.scripts = scripts;
        this.initial = initial;
        this.declared = declared;
    }

    /** The errors and warnings that need no database, in file order. */
    public List<Diagnostic> diagnostics() {
        return declarations().diagnostics();
    }

    /** The errors that show in single statements, whatever the other statements and files declare. */
    public List<Diagnostic> statementErrors() {
        List<Diagnostic> errors = new ArrayList<>();
        visit(
                outside(null),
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
        return selfContained ? declarations() : assembler(outside(surroundings)).assemble();
    }

    /** The statements and clauses that add to a declaration, for tools that rewrite one. */
    public synchronized List<Mention> mentions() {
        declarations();
        return mentions;
    }

    /** Where each statement starts, and the search path that it is read under. */
    public List<Site> sites() {
        List<Site> sites = new ArrayList<>();
        visit(outside(null), (reading, site) -> sites.add(site));
        return sites;
    }

    private Outside outside(@Nullable Surroundings surroundings) {
        return new Outside(initial.searchPath(), surroundings, declared);
    }

    private Assembler assembler(Outside outside) {
        Assembler assembler =
                new Assembler(outside, files.stream().map(SourceFile::name).toList());
        visit(outside, (reading, site) -> {
            for (Instruction instruction : reading.instructions()) {
                assembler.add(instruction, site);
            }
            for (Reading.Problem problem : reading.problems()) {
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

    private void visit(Outside outside, BiConsumer<Reading, Site> visitor) {
        for (int file = 0; file < files.size(); file++) {
            FileSettings settings = initial;
            int line = 1;
            int column = 1;
            for (Script.Piece<CachedStatement> piece : scripts.get(file).pieces()) {
                Reading reading = piece.value().reading(settings, outside);
                visitor.accept(
                        reading, new Site(files.get(file).name(), piece.offset(), line, column, settings.searchPath()));
                settings = reading.after();
                line += piece.extent().line();
                column = piece.extent().column() + (piece.extent().line() == 0 ? column : 1);
            }
        }
    }

    private static Diagnostic placed(Reading.Problem problem, Site site) {
        return new Diagnostic(problem.severity(), problem.message(), site.position(problem.span()));
    }
}
