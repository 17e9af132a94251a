package dev.pista.engine.workflow.dump;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.mapping.SchemaMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a dump is made from.
 *
 * @param schema holds more than is printed, such as the parent of a partition that a filter picked
 * @param shown the objects to print
 * @param grants whether owners and privileges are printed
 */
record Contents(
        Schema schema,
        Set<ObjectId> shown,
        boolean grants,
        Dependencies dependencies,
        Map<Name, TableSize> sizes,
        @Nullable ServerInfo server) {

    /** The part of a snapshot that a scope manages. */
    static Contents of(Snapshot snapshot, Scope scope) {
        Schema all = snapshot.schema();
        ScopeFilter filter = new ScopeFilter(scope, all);
        boolean grants = scope.manages(Scope.Managed.GRANTS);
        Set<ObjectId> shown = new LinkedHashSet<>();
        for (SchemaObject object : all.objects()) {
            boolean managed =
                    filter.managesUndeclared(object) || (grants && object.id().equals(BuiltIns.PUBLIC_SCHEMA));
            if (managed && filter.inScope(object)) {
                shown.add(object.id());
            }
        }
        boolean parameters = scope.manages(Scope.Managed.STORAGE_PARAMETERS);
        List<SchemaObject> printed = all.objects().stream()
                .map(object -> qualifyCollations(parameters ? object : withoutParameters(object)))
                .toList();
        Schema schema = printed.equals(List.copyOf(all.objects())) ? all : all.withObjects(printed);
        return new Contents(schema, shown, grants, snapshot.dependencies(), snapshot.sizes(), snapshot.server());
    }

    boolean shows(SchemaObject object) {
        return shown.contains(object.id());
    }

    Contents showing(Set<ObjectId> others) {
        return new Contents(schema, others, grants, dependencies, sizes, server);
    }

    List<SchemaObject> shownObjects() {
        return schema.objects().stream().filter(this::shows).toList();
    }

    /** The tablespace of what names none. */
    String defaultTablespace() {
        return server == null ? "pg_default" : server.defaultTablespace();
    }

    /** The shown objects that hang on no other. */
    List<SchemaObject> standalone() {
        return schema.objects().stream()
                .filter(object -> Section.of(object) != Section.ADDITIONS && shows(object))
                .toList();
    }

    Contents mapped(SchemaMap map) {
        return map.isEmpty() ? this : renamed(map.apply(schema), map::applyTo);
    }

    /** Takes a schema off all names, except in the statements that have no form without it. */
    Contents unqualified(String namespace) {
        ObjectId omitted = ObjectId.global(Kind.SCHEMA, namespace);
        Renames renames = new Renames(Map.of(omitted, omitted.withName("")), Map.of());
        Renamer renamer = new Renamer(renames);
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : schema.objects()) {
            if (object instanceof Extension extension && namespace.equals(extension.schema())) {
                objects.add(new Extension(extension.name(), null, extension.version(), false));
            } else if (object instanceof DefaultPrivileges || object instanceof Publication) {
                objects.add(object);
            } else if (!object.id().equals(omitted)) {
                objects.add(renamer.rename(object));
            }
        }
        return renamed(
                renamer.rename(schema).withObjects(objects),
                id -> id.kind() == Kind.DEFAULT_PRIVILEGES ? id : renames.apply(id));
    }

    private Contents renamed(Schema renamed, UnaryOperator<ObjectId> rename) {
        Map<Name, TableSize> renamedSizes = new HashMap<>();
        sizes.forEach((name, size) ->
                renamedSizes.put(rename.apply(ObjectId.of(Kind.TABLE, name)).qualifiedName(), size));
        return new Contents(
                renamed,
                shown.stream().map(rename).collect(Collectors.toSet()),
                grants,
                dependencies.mapped(rename),
                renamedSizes,
                server);
    }

    /** The storage parameters that only {@code --manage-storage-param} prints; a plain view's are options. */
    static Options storageParameters(SchemaObject object) {
        if (object instanceof View view && view.materialized()) {
            return view.storage().parameters();
        }
        return object instanceof Table table ? table.storage().parameters() : Options.NONE;
    }

    private static SchemaObject withoutParameters(SchemaObject object) {
        if (storageParameters(object).isEmpty()) {
            return object;
        }
        if (object instanceof View view) {
            return view.withStorage(view.storage().withParameters(Options.NONE));
        }
        Table table = (Table) object;
        return table.withStorage(table.storage().withParameters(Options.NONE));
    }

    /** A dump spells out {@code pg_catalog} before the collation of a column, an attribute or a domain. */
    private static SchemaObject qualifyCollations(SchemaObject object) {
        if (object instanceof Table table && table.columns().stream().anyMatch(column -> column.collation() != null)) {
            return table.withColumns(table.columns().stream()
                    .map(column -> column.withType(column.type(), qualify(column.collation())))
                    .toList());
        }
        if (object instanceof Domain domain) {
            return new Domain(
                    domain.name(),
                    domain.base(),
                    qualify(domain.collation()),
                    domain.defaultValue(),
                    domain.notNull(),
                    domain.dropsBaseDefault());
        }
        if (object instanceof CompositeType type) {
            return new CompositeType(
                    type.name(),
                    type.attributes().stream()
                            .map(attribute ->
                                    new Attribute(attribute.name(), attribute.type(), qualify(attribute.collation())))
                            .toList());
        }
        return object;
    }

    private static @Nullable Name qualify(@Nullable Name collation) {
        return collation != null && collation.schema().isEmpty() ? new Name("pg_catalog", collation.name()) : collation;
    }
}
