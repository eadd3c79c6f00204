package dev.lru.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A database product, with the queries that give its catalogue as {@link Fact}s. MariaDB and H2 take quadratic time to
 * join their catalogues' tables, so those queries group a union instead.
 */
enum Dialect {

    /** Dependencies stand in for definitions, since printing a definition would wait for the table's lock. */
    POSTGRESQL("""
            select 'COLUMN', c.relname, n.nspname, a.attname, t.typname,
                case when a.attgenerated <> '' then 'computed' else '' end
            from pg_catalog.pg_class c
            join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
            join pg_catalog.pg_type t on t.oid = a.atttypid
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)'
            order by c.oid, a.attnum""", """
            select case k.contype when 'p' then 'PRIMARY' else 'FOREIGN' end, c.relname, n.nspname, a.attname, '', ''
            from pg_catalog.pg_constraint k
            join pg_catalog.pg_class c on c.oid = k.conrelid
            join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attnum = any(k.conkey)
            where k.contype in ('p', 'f') and n.nspname !~ '^pg_'""", """
            select 'CASCADE', p.relname, '', a.attname, c.relname,
                case when k.confdeltype in ('a', 'r') then '' else 'delete' end
                || case when k.confupdtype in ('a', 'r') then '' else 'update' end
            from pg_catalog.pg_constraint k
            join pg_catalog.pg_class c on c.oid = k.conrelid
            join pg_catalog.pg_class p on p.oid = k.confrelid
            join pg_catalog.pg_attribute a on a.attrelid = p.oid and a.attnum = any(k.confkey)
            where k.contype = 'f'""", """
            select distinct o.kind, c.relname, '', '', quote_ident(coalesce(r.relname, f.proname)), ''
            from (select 'VIEW' kind, tableoid class, oid id, ev_class owner from pg_catalog.pg_rewrite
                union all select 'POLICY', tableoid, oid, polrelid from pg_catalog.pg_policy
                union all select 'TRIGGER', tableoid, oid, adrelid from pg_catalog.pg_attrdef) o
            join pg_catalog.pg_class c on c.oid = o.owner
            join pg_catalog.pg_namespace n on n.oid = c.relnamespace and n.nspname !~ '^(pg_|information_schema$)'
            join pg_catalog.pg_depend d on d.classid = o.class and d.objid = o.id
            left join pg_catalog.pg_class r on r.tableoid = d.refclassid and r.oid = d.refobjid and o.kind <> 'TRIGGER'
            left join pg_catalog.pg_proc f on f.tableoid = d.refclassid and f.oid = d.refobjid
            where coalesce(r.relname, f.proname) is not null""", """
            select 'TRIGGER', c.relname, '', '', quote_ident(f.proname), case when t.tgtype & 2 = 2 then 'before' else '' end
            from pg_catalog.pg_trigger t
            join pg_catalog.pg_class c on c.oid = t.tgrelid
            join pg_catalog.pg_proc f on f.oid = t.tgfoid
            where not t.tgisinternal
            union all select 'TRIGGER', c.relname, '', '', null, ''
            from pg_catalog.pg_rewrite w join pg_catalog.pg_class c on c.oid = w.ev_class where w.ev_type <> '1'
            union all select 'VIEW', relname, '', '', null, '' from pg_catalog.pg_class where relkind = 'f'
            union all select 'RELATIVE', p.relname, '', '', c.relname, ''
            from pg_catalog.pg_inherits i
            join pg_catalog.pg_class c on c.oid = i.inhrelid and c.relkind in ('r', 'p', 'f')
            join pg_catalog.pg_class p on p.oid = i.inhparent""", """
            select 'ROUTINE', f.proname, '', '', case when l.lanname in ('sql', 'plpgsql') then nullif(f.prosrc, '') end,
                case when f.provolatile = 'v' then '' else 'stable' end
            from pg_catalog.pg_proc f
            join pg_catalog.pg_namespace n on n.oid = f.pronamespace
            join pg_catalog.pg_language l on l.oid = f.prolang
            where case when n.nspname in ('pg_catalog', 'information_schema')
                then f.proname ~ '_to_xml|^ts_(stat|rewrite)$|^lo_(get|put|unlink)$'
                else not (l.lanname in ('c', 'internal') and (f.provolatile = 'i' or coalesce(f.probin, '')
                    ~ '/(uuid-ossp|pgcrypto|pg_trgm|unaccent|citext|hstore|moddatetime|vector)$')) end"""),

    MYSQL("""
            select 'COLUMN', table_name, table_schema, column_name,
                case when column_type = 'binary(16)' then column_type else data_type end,
                case when generation_expression <> '' then 'computed' when is_nullable = 'NO' then 'filled'
                    when extra like '%auto_increment%' then 'filled' else '' end
            from information_schema.columns
            where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')
            order by table_schema, table_name, ordinal_position""", """
            select case when referenced_table_name is null then 'PRIMARY' else 'FOREIGN' end,
                table_name, table_schema, column_name, '', ''
            from information_schema.key_column_usage
            where constraint_name = 'PRIMARY' or referenced_table_name is not null""", """
            select 'CASCADE', max(parent), '', if(count(part) = 1, max(part), ''), max(child), max(reach)
            from (select constraint_schema s, table_name child, constraint_name n, null parent, null part,
                    concat(if(delete_rule in ('RESTRICT', 'NO ACTION'), '', 'delete'),
                        if(update_rule in ('RESTRICT', 'NO ACTION'), '', 'update')) reach
                from information_schema.referential_constraints
                union all select constraint_schema, table_name, constraint_name, referenced_table_name,
                    referenced_column_name, null
                from information_schema.key_column_usage where referenced_table_name is not null) k
            group by hex(s), hex(child), hex(n)""", """
            select 'VIEW', table_name, '', '', null, '' from information_schema.tables
            where upper(engine) in ('MRG_MYISAM', 'FEDERATED', 'CONNECT', 'SPIDER')"""),

    /** Its triggers and routines are Java, which cannot be read. The names are quoted for databases that keep case. */
    H2("""
            select 'COLUMN', TABLE_NAME, TABLE_SCHEMA, COLUMN_NAME, DATA_TYPE,
                case when IS_GENERATED <> 'NEVER' or COLUMN_ON_UPDATE is not null or DOMAIN_NAME is not null then 'computed'
                    when IS_NULLABLE = 'NO' or DEFAULT_ON_NULL then 'filled' else '' end
            from INFORMATION_SCHEMA.COLUMNS where lower(TABLE_SCHEMA) not in ('information_schema', 'pg_catalog')
            order by TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION""", """
            select max(KIND) over (partition by S, N), TABLE_NAME, TABLE_SCHEMA, PART, '', ''
            from (select CONSTRAINT_SCHEMA S, CONSTRAINT_NAME N, TABLE_NAME, TABLE_SCHEMA, null PART,
                    case CONSTRAINT_TYPE when 'PRIMARY KEY' then 'PRIMARY' when 'FOREIGN KEY' then 'FOREIGN' end KIND
                from INFORMATION_SCHEMA.TABLE_CONSTRAINTS
                union all select CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_NAME, TABLE_SCHEMA, COLUMN_NAME, null
                from INFORMATION_SCHEMA.KEY_COLUMN_USAGE)
            qualify PART is not null and max(KIND) over (partition by S, N) is not null""", """
            select 'CASCADE', max(PARENT) over W, '', case when count(PART) over W = 1 then max(PART) over W end,
                CHILD, REACH
            from (select max(US) S, max(UN) N, null PARENT, null PART, max(CHILD) CHILD, max(REACH) REACH
                from (select CONSTRAINT_SCHEMA FS, CONSTRAINT_NAME FN, UNIQUE_CONSTRAINT_SCHEMA US,
                        UNIQUE_CONSTRAINT_NAME UN, null CHILD,
                        concat(case when DELETE_RULE in ('RESTRICT', 'NO ACTION') then '' else 'delete' end,
                            case when UPDATE_RULE in ('RESTRICT', 'NO ACTION') then '' else 'update' end) REACH
                    from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS
                    union all select CONSTRAINT_SCHEMA, CONSTRAINT_NAME, null, null, TABLE_NAME, null
                    from INFORMATION_SCHEMA.TABLE_CONSTRAINTS where CONSTRAINT_TYPE = 'FOREIGN KEY')
                group by FS, FN
                union all select CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_NAME, COLUMN_NAME, null, null
                from INFORMATION_SCHEMA.KEY_COLUMN_USAGE)
            window W as (partition by S, N) qualify CHILD is not null""", """
            select 'VIEW', TABLE_NAME, '', '', VIEW_DEFINITION, '' from INFORMATION_SCHEMA.VIEWS
            where lower(TABLE_SCHEMA) not in ('information_schema', 'pg_catalog')
            union all select 'VIEW', TABLE_NAME, '', '', null, '' from INFORMATION_SCHEMA.TABLES
            where STORAGE_TYPE = 'TABLE LINK'
            union all select case EVENT_MANIPULATION when 'SELECT' then 'VIEW' else 'TRIGGER' end,
                EVENT_OBJECT_TABLE, '', '', null, '' from INFORMATION_SCHEMA.TRIGGERS
            union all select 'ROUTINE', ROUTINE_NAME, '', '', null, '' from INFORMATION_SCHEMA.ROUTINES"""),

    /** Nothing is known of its views and triggers, so each statement reads or writes everything. */
    OTHER;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> queries;

    Dialect(String... queries) {
        this.queries = List.of(queries);
    }

    static Dialect of(String product) {
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default -> OTHER;
        };
    }

    /** Empty if the catalogue cannot be trusted to be complete. */
    List<Fact> readFacts(Connection connection, boolean inTransaction) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (this == POSTGRESQL && !isRealPostgres(statement)) {
                return List.of();
            } else if (this != POSTGRESQL || !inTransaction) {
                return readFacts(statement);
            }
            // A query that is refused or times out would abort the application's transaction.
            statement.execute("savepoint lru_catalogue");
            try {
                return readFacts(statement);
            } finally {
                statement.execute("rollback to savepoint lru_catalogue");
                statement.execute("release savepoint lru_catalogue");
            }
        }
    }

    private List<Fact> readFacts(Statement statement) throws SQLException {
        List<Fact> facts = new ArrayList<>();
        for (String query : queries) {
            try (ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    facts.add(Fact.of(rows));
                }
            }
        }
        if (this == MYSQL) {
            facts.addAll(MySqlDefinitions.read(statement, facts));
        }
        return facts;
    }

    /** Other products pass for PostgreSQL. */
    private static boolean isRealPostgres(Statement statement) throws SQLException {
        try (ResultSet version = statement.executeQuery("select version()")) {
            return version.next()
                    && version.getString(1).startsWith("PostgreSQL")
                    && statement.getConnection().getMetaData().getDatabaseMajorVersion() >= 12;
        }
    }
}
