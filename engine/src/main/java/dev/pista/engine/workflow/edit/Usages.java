package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.draft.Site;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the names in a project's files to the objects that they mean, and back. It is for one thread at a time. */
public final class Usages {
    /** What one statement says about an object, with offsets into its file. */
    record Found(String file, List<TextEdit> edits, List<Usage> usages) {}

    private final Declarations declared;
    private final Schema schema;
    private final List<Site> sites;
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Map<String, Splitter> splitters = new HashMap<>();
    private final Map<String, LineStarts> lines = new HashMap<>();

    public Usages(ParsedFiles parsed) {
        declared = parsed.declarations();
        schema = declared.schema();
        sites = parsed.sites();
        parsed.files().forEach(file -> texts.put(file.name(), file.text()));
    }

    /** The declared object that the name at an offset means, if that can be told. */
    public Optional<ObjectId> at(String file, int offset) {
        Optional<Site> site = sites.stream()
                .filter(each -> each.file().equals(file) && each.offset() <= offset)
                .max(Comparator.comparingInt(Site::offset));
        if (site.isEmpty()) {
            return Optional.empty();
        }
        Chunk chunk = chunk(site.get());
        String name = nameAt(chunk.text(), offset - site.get().offset());
        Routine routine = routineOf(site.get(), chunk);
        return declared.origins().keySet().stream()
                .filter(id -> id.name().equals(name) && id.kind() != Kind.DEFAULT && mayBeMeant(id, chunk, routine))
                .map(this::whereDeclared)
                .distinct()
                .flatMap(id -> in(site.get(), chunk, id, id.name() + "_").usages().stream()
                        .filter(usage -> usage.position().offset() <= offset && offset <= end(usage.position()))
                        .map(usage -> Map.entry(
                                id, usage.declares() ? 0 : usage.doubt().isEmpty() ? 1 : 2)))
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** The object's name in its declaration or, if that does not spell it out, the start of the declaration. */
    public Optional<Position> declaration(ObjectId id) {
        return nameInDeclaration(id).or(() -> Optional.ofNullable(declared.position(id)));
    }

    /** Every place that names the object, its declaration included, in the order of the files. */
    public List<Usage> of(ObjectId id) {
        return find(id, id.name() + "_").stream()
                .flatMap(found -> found.usages().stream())
                .toList();
    }

    /** The statements that name the object, each with the edits that give it another name. */
    List<Found> find(ObjectId id, String name) {
        List<Found> all = new ArrayList<>();
        Map<String, Boolean> filesWithName = new HashMap<>();
        for (Site site : sites) {
            // A star names a column too.
            String sought = id.kind() == Kind.COLUMN ? id.parent() : id.name();
            if (filesWithName.computeIfAbsent(
                    site.file(), file -> mayHold(text(file), id.name()) || mayHold(text(file), sought))) {
                Chunk chunk = chunk(site);
                if (mayHold(chunk.text(), id.name()) || (chunk.text().contains("*") && mayHold(chunk.text(), sought))) {
                    all.add(in(site, chunk, id, name));
                }
            }
        }
        return all.stream().distinct().toList();
    }

    Optional<Position> nameInDeclaration(ObjectId id) {
        Position position = declared.position(id);
        if (position == null
                || declared.hasGeneratedName(id)
                || end(position) > text(position.file()).length()) {
            return Optional.empty();
        }
        StatementTokens code = new StatementTokens(
                text(position.file()).substring(position.offset(), end(position)), List.of(), name -> false);
        int at = code.is(0, "create") ? code.nameEnd(code.subject()) : 0;
        while (at < code.size() && !(code.isName(at, id.name()) && !code.is(at + 1, "."))) {
            at = code.is(0, "create") && !id.isMember() ? code.size() : at + 1;
        }
        return at < code.size()
                ? Optional.of(place(
                        position.file(),
                        position.offset() + code.get(at).start(),
                        position.offset() + code.get(at).end()))
                : Optional.empty();
    }

    String text(String file) {
        return texts.getOrDefault(file, "");
    }

    /** Spares most statements the lexer. A quote in a name is doubled in the text, so the search ends before it. */
    static boolean mayHold(String text, String name) {
        return text.toLowerCase(Locale.ROOT).contains(name.split("[\"']", -1)[0].toLowerCase(Locale.ROOT));
    }

    private Found in(Site site, Chunk chunk, ObjectId id, String name) {
        StatementUses uses = new StatementUses(schema, id, name, chunk, site.searchPath(), routineOf(site, chunk));
        List<TextEdit> edits = new ArrayList<>(
                uses.edits.stream().map(edit -> edit.shifted(site.offset())).toList());
        Position own = declared.position(id);
        Optional<Position> declaration =
                own != null && holds(site, chunk, own) ? nameInDeclaration(id) : Optional.empty();
        declaration.ifPresent(at -> {
            edits.removeIf(edit -> edit.end() == end(at));
            edits.add(new TextEdit(at.offset(), end(at), quote(name)));
        });
        Stream<Usage> certain = edits.stream()
                .filter(edit -> edit.end() > edit.start())
                .map(edit -> place(site.file(), edit.start(), edit.end()))
                .map(at -> new Usage(at, declaration.equals(Optional.of(at)), ""));
        Stream<Usage> doubtful = uses.doubts.stream()
                .map(doubt -> new Usage(
                        place(site.file(), site.offset() + doubt.start(), site.offset() + doubt.end()),
                        false,
                        doubt.reason()));
        return new Found(
                site.file(),
                edits,
                Stream.concat(certain, doubtful)
                        .distinct()
                        .sorted(Comparator.comparingInt(
                                usage -> usage.position().offset()))
                        .toList());
    }

    /** Many tables have a column of one name, and a statement can mean only those that it has a way to. */
    private boolean mayBeMeant(ObjectId id, Chunk chunk, @Nullable Routine routine) {
        return !id.isMember()
                || mayHold(chunk.text(), id.parent())
                || schema.descendants(id.parentName()).stream()
                        .anyMatch(child -> mayHold(chunk.text(), child.name().name()))
                || (routine != null
                        && schema.members(id.parentName(), Trigger.class).stream()
                                .anyMatch(trigger -> trigger.function().equals(routine.name())));
    }

    /** An inherited column is its parent's. */
    private ObjectId whereDeclared(ObjectId id) {
        Table table = schema.get(id) instanceof Column column ? schema.table(column.table()) : null;
        return table == null
                ? id
                : schema.inParents(table, id.name()).stream()
                        .findFirst()
                        .map(inherited -> whereDeclared(inherited.id()))
                        .orElse(id);
    }

    private @Nullable Routine routineOf(Site site, Chunk chunk) {
        return schema.all(Routine.class).stream()
                .filter(routine -> Optional.ofNullable(declared.position(routine.id()))
                        .filter(position -> holds(site, chunk, position))
                        .isPresent())
                .findFirst()
                .orElse(null);
    }

    /** The name at an offset, which may lie in a string, as all of a routine's body does. */
    private static String nameAt(String text, int offset) {
        for (Token token : Tokens.of(text)) {
            if (token.isName() && token.start() <= offset && offset <= token.end()) {
                return token.value();
            } else if (token.type() == Token.Type.STRING && token.start() < offset && offset < token.end()) {
                String written = text.substring(token.start(), token.end());
                int quote = written.startsWith("$") ? written.indexOf('$', 1) + 1 : written.indexOf('\'') + 1;
                String inside = written.substring(quote, written.length() - (written.startsWith("$") ? quote : 1));
                return nameAt(
                        written.startsWith("$") ? inside : inside.replace('\'', ' '), offset - token.start() - quote);
            }
        }
        return "";
    }

    private static boolean holds(Site site, Chunk chunk, Position position) {
        return position.file().equals(site.file())
                && position.offset() >= site.offset()
                && position.offset() < site.offset() + chunk.text().length();
    }

    private Chunk chunk(Site site) {
        return splitters
                .computeIfAbsent(site.file(), file -> new Splitter(text(file)))
                .chunkAt(site.offset());
    }

    private Position place(String file, int start, int end) {
        return lines.computeIfAbsent(file, name -> new LineStarts(name, text(name)))
                .position(start, end);
    }

    private static int end(Position position) {
        return position.offset() + position.length();
    }
}
