package dev.pista.engine.database.catalog;

/** The catalogs whose rows others point at, by the oids that they have in every version. */
enum SystemCatalog {
    PG_TYPE(1247),
    PG_PROC(1255),
    PG_CLASS(1259),
    PG_FOREIGN_SERVER(1417),
    PG_FOREIGN_DATA_WRAPPER(2328),
    PG_AMOP(2602),
    PG_AMPROC(2603),
    PG_ATTRDEF(2604),
    PG_CAST(2605),
    PG_CONSTRAINT(2606),
    PG_NAMESPACE(2615),
    PG_OPCLASS(2616),
    PG_OPERATOR(2617),
    PG_REWRITE(2618),
    PG_TRIGGER(2620),
    PG_OPFAMILY(2753),
    PG_EXTENSION(3079),
    PG_POLICY(3256),
    PG_STATISTIC_EXT(3381),
    PG_COLLATION(3456),
    PG_EVENT_TRIGGER(3466),
    PG_TS_DICT(3600),
    PG_TS_PARSER(3601),
    PG_TS_CONFIG(3602),
    PG_TS_TEMPLATE(3764),
    PG_PUBLICATION(6104),
    PG_PUBLICATION_REL(6106),
    PG_PUBLICATION_NAMESPACE(6237),
    PG_DEFAULT_ACL(826);

    private final long oid;

    SystemCatalog(long oid) {
        this.oid = oid;
    }

    Address row(long objectOid) {
        return new Address(oid, objectOid);
    }

    boolean hasOid(long catalogOid) {
        return catalogOid == oid;
    }
}
