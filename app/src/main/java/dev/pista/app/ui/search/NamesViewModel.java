package dev.pista.app.ui.search;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.edit.Adoption;
import dev.pista.engine.workflow.edit.LineStarts;
import dev.pista.engine.workflow.edit.ProjectRename;
import dev.pista.engine.workflow.edit.Usage;
import dev.pista.engine.workflow.edit.Usages;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.DesiredSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Goes from a name to its declaration, lists its uses, and renames or deletes it in all files. For the FX thread. */
final class NamesViewModel {
    /** Empty while nothing is on show. */
    final StringProperty title = new SimpleStringProperty("");
    /** What the button says that makes the previewed edit; empty if the results are no preview. */
    final StringProperty verb = new SimpleStringProperty("");

    final ResultsViewModel results;

    private final Workspace workspace;
    private final Services services;
    private final Consumer<String> announce;
    /** It remembers the statements that it has read. */
    private final SchemaParser parser = new SchemaParser();

    NamesViewModel(ResultsViewModel results, Services services, Consumer<String> announce) {
        this.results = results;
        this.workspace = results.workspace();
        this.services = services;
        this.announce = announce;
        workspace.opened().listen(project -> title.set(""));
    }

    /** Finds the object that the name at an offset means, and hands it on. */
    void resolve(String file, int offset, Consumer<ObjectId> then) {
        List<SourceFile> files = workspace.documents().sources();
        Function<List<SourceFile>, ParsedFiles> parse = parsing();
        services.background()
                .run(
                        () -> new Usages(parse.apply(files)).at(file, offset),
                        id -> id.ifPresentOrElse(
                                then, () -> announce.accept("The files declare nothing of this name")));
    }

    void goTo(ObjectId id) {
        List<SourceFile> files = workspace.documents().sources();
        Function<List<SourceFile>, ParsedFiles> parse = parsing();
        services.background()
                .run(
                        () -> new Usages(parse.apply(files)).declaration(id),
                        place -> place.ifPresent(workspace.showInEditor()::send));
    }

    void findUsages(ObjectId id) {
        List<SourceFile> files = workspace.documents().sources();
        Function<List<SourceFile>, ParsedFiles> parse = parsing();
        Map<String, String> texts = results.texts();
        start("Usages of " + id, "");
        results.load(() -> {
            ParsedFiles parsed = parse.apply(files);
            List<Usage> usages = new Usages(parsed).of(id);
            List<Hit> uses =
                    hits(usages.stream().filter(usage -> !usage.declares()).toList(), texts);
            String summary = (uses.isEmpty() ? "Nothing in the files uses it" : Results.count(uses, "use"))
                    + (parsed.declarations().errors().isEmpty()
                            ? ""
                            : ". The files have errors, so some may be missing.");
            return new Results(summary, hits(usages, texts), texts, Map.of());
        });
    }

    void rename(ObjectId id) {
        services.dialogs()
                .askText("Rename " + id, "New name", Quoting.quote(id.name()))
                .map(String::strip)
                .map(NamesViewModel::asSqlReadsIt)
                .filter(name -> !name.equals(id.name()))
                .ifPresent(name -> previewRename(id, name));
    }

    void delete(ObjectId id) {
        List<SourceFile> files = workspace.documents().sources();
        Config config = config();
        Map<String, String> texts = results.texts();
        start("Delete " + id, "Delete");
        results.load(() -> {
            Map<String, String> edited =
                    Adoption.remove(files, config.schemaMap().applyTo(config.scope()), id);
            List<Hit> changes = Results.preview(texts, edited);
            return new Results("It removes " + Results.count(changes, "line") + ".", changes, texts, edited);
        });
    }

    void apply() {
        if (results.apply(files -> "Changed " + files + ". Undo takes all of it back.")) {
            title.set("");
        }
    }

    private void previewRename(ObjectId id, String name) {
        List<SourceFile> files = workspace.documents().sources();
        Function<List<SourceFile>, ParsedFiles> parse = parsing();
        Map<String, String> texts = results.texts();
        Analysis analysis = workspace.analysisProperty().get();
        Plan plan = analysis.plan();
        start("Rename " + id + " to " + Quoting.quote(name), "Rename");
        results.load(() -> {
            ProjectRename rename = ProjectRename.of(id, name, files, parse, plan);
            List<Hit> changes = Results.preview(texts, rename.texts());
            String doubts = rename.doubts().isEmpty()
                    ? ""
                    : " It leaves " + Words.count(rename.doubts().size(), "place") + " for you to check.";
            return new Results(
                    "It changes " + Results.count(changes, "line") + "." + doubts,
                    Stream.concat(hits(rename.doubts(), texts).stream(), changes.stream())
                            .toList(),
                    texts,
                    rename.texts());
        });
    }

    private void start(String heading, String action) {
        results.shown.set(Results.none("Reading the files…"));
        verb.set(action);
        title.set("");
        title.set(heading);
    }

    /** In lower case, unless it is in double quotes or could not be written without them. */
    private static String asSqlReadsIt(String typed) {
        List<Token> tokens = Tokens.of(typed);
        return tokens.size() == 1 && tokens.get(0).isName() && typed.length() <= Quoting.MAX_NAME_BYTES
                ? tokens.get(0).value()
                : typed;
    }

    private static List<Hit> hits(List<Usage> usages, Map<String, String> texts) {
        Map<String, LineStarts> lines = new HashMap<>();
        return usages.stream()
                .filter(usage -> texts.containsKey(usage.position().file()))
                .map(usage -> Hit.at(
                        usage.position(),
                        lines.computeIfAbsent(
                                usage.position().file(), file -> new LineStarts(file, texts.getOrDefault(file, ""))),
                        usage.declares() ? "declaration" : usage.doubt(),
                        !usage.doubt().isEmpty()))
                .toList();
    }

    private Function<List<SourceFile>, ParsedFiles> parsing() {
        Config config = config();
        return files -> {
            synchronized (parser) {
                return DesiredSchema.parse(parser, files, config).parsed();
            }
        };
    }

    private Config config() {
        return Optional.ofNullable(workspace.projectProperty().get())
                .map(OpenProject::config)
                .orElse(Config.EMPTY);
    }
}
