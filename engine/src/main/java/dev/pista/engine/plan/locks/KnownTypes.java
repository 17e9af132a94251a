package dev.pista.engine.plan.locks;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types at one point of a plan. The server is asked only about those that the snapshot lacks, when it matters. */
final class KnownTypes {
    private final ServerFacts server;
    private final Map<Name, KnownType> types = new HashMap<>();

    /** For each schema that an extension has moved to, the one where the server still has its types. */
    private final Map<String, String> movedFrom = new HashMap<>();

    KnownTypes(ServerFacts server) {
        this.server = server;
    }

    void moveExtension(String from, String to) {
        movedFrom.put(to, from);
    }

    KnownType named(Name name) {
        String from = types.containsKey(name) ? null : movedFrom.get(name.schema());
        if (from != null
                && server.types().describe(name) == null
                && server.types().describe(new Name(from, name.name())) != null) {
            types.put(name, named(new Name(from, name.name())));
        }
        return types.computeIfAbsent(name, missing -> new KnownType(missing, KnownType.Form.UNRESOLVED));
    }

    TypeUse use(TypeRef type) {
        return new TypeUse(named(type.name()), type.modifier(), type.array());
    }

    boolean has(Name name) {
        KnownType type = types.get(name);
        return type == null ? server.types().describe(name) != null : form(type) != KnownType.Form.UNKNOWN;
    }

    void add(UserType declared) {
        KnownType type = named(declared.name());
        if (declared instanceof Domain domain) {
            type.form = KnownType.Form.DOMAIN;
            type.base = use(domain.base());
            type.collation = domain.collation();
            type.defaultValue = domain.defaultValue();
            type.notNull = domain.notNull();
            if (!domain.base().array()) {
                type.base.type().domains.add(type);
            }
        } else {
            type.form = declared instanceof CompositeType ? KnownType.Form.COMPOSITE : KnownType.Form.ENUM_OR_RANGE;
        }
    }

    void remove(Name name) {
        types.remove(name);
    }

    void rename(Name from, Name to) {
        KnownType type = types.remove(from);
        if (type != null) {
            types.put(to, type);
        }
    }

    Set<Name> names() {
        return Set.copyOf(types.keySet());
    }

    KnownType.Form form(KnownType type) {
        if (type.form == KnownType.Form.UNRESOLVED) {
            TypeFacts.Described found = server.types().describe(type.serverName);
            type.form = found == null
                    ? KnownType.Form.UNKNOWN
                    : switch (found.typtype()) {
                        case 'd' -> KnownType.Form.DOMAIN;
                        case 'c' -> KnownType.Form.COMPOSITE;
                        case 'e', 'r', 'm' -> KnownType.Form.ENUM_OR_RANGE;
                        default -> KnownType.Form.PLAIN;
                    };
            if (found != null && found.domain() != null) {
                type.base = use(found.domain().base());
                type.collation = found.domain().collation();
                type.defaultValue = found.domain().defaultValue();
                type.notNull = found.domain().notNull();
                type.checks += found.checks();
            }
        }
        return type.form;
    }

    /** The domains that a value of the type goes through, outermost first. An array of a domain is no domain. */
    List<KnownType> domains(TypeUse use) {
        List<KnownType> domains = new ArrayList<>();
        TypeUse next = use;
        while (!next.array() && form(next.type()) == KnownType.Form.DOMAIN && !domains.contains(next.type())) {
            domains.add(next.type());
            next = requireNonNull(next.type().base);
        }
        return domains;
    }

    /** The type under all domains, with the modifier that the innermost gives it. */
    TypeUse base(TypeUse use) {
        List<KnownType> domains = domains(use);
        return domains.isEmpty() ? use : requireNonNull(domains.get(domains.size() - 1).base);
    }

    boolean isUnknown(TypeUse use) {
        return form(base(use).type()) == KnownType.Form.UNKNOWN;
    }

    boolean hasConstraints(TypeUse use) {
        return domains(use).stream().anyMatch(domain -> domain.notNull || domain.checks > 0);
    }

    /** The collation in effect, or null for the database's. */
    @Nullable
    Name collation(TypeUse use, @Nullable Name declared) {
        return Stream.concat(Stream.of(declared), domains(use).stream().map(domain -> domain.collation))
                .filter(Objects::nonNull)
                .findFirst()
                .filter(name -> !name.equals(Name.bare("default")))
                .orElse(null);
    }
}
