package dev.lru.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The views, triggers and routines of MySQL and MariaDB. The server leaves out, without a sign, the triggers and
 * routines that a user has no privilege on. So whatever may be hidden is given as a definition that cannot be read.
 */
final class MySqlDefinitions {

    /** The columns of a {@link Fact}, and then the type and name for "show create". */
    private static final List<String> QUERIES = List.of("""
            select 'VIEW', table_name, table_schema, '', nullif(view_definition, ''), '', 'view', table_name
            from information_schema.views where table_schema not in ('mysql', 'sys')""", """
            select 'TRIGGER', event_object_table, trigger_schema, '', nullif(action_statement, ''), action_timing,
                'trigger', trigger_name
            from information_schema.triggers where trigger_schema <> 'sys'""", """
            select 'ROUTINE', routine_name, routine_schema, '',
                case when routine_type in ('FUNCTION', 'PROCEDURE') and routine_body = 'SQL'
                    then nullif(routine_definition, '') end, '', routine_type, routine_name
            from information_schema.routines where routine_schema not in ('mysql', 'sys')""");

    private static final Pattern QUOTE = Pattern.compile("['\"]");

    private record Listed(Fact fact, String showCreate) {}

    private MySqlDefinitions() {}

    /** @param ofTables the facts about the tables */
    static List<Fact> read(Statement statement, List<Fact> ofTables) throws SQLException {
        MySqlGrants grants = new MySqlGrants(statement);
        List<Fact> facts = new ArrayList<>();
        ofTables.stream()
                .filter(fact -> fact.kind() == Fact.Kind.COLUMN && !grants.has("TRIGGER", fact.schema()))
                .map(Fact::name)
                .distinct()
                .forEach(table -> facts.add(new Fact(Fact.Kind.TRIGGER, table, "", "", null, "")));
        // Tenants' schemas repeat their definitions.
        Map<String, @Nullable String> originals = new HashMap<>();
        for (Listed listed : list(statement)) {
            Fact fact = listed.fact;
            String text = grants.has("EXECUTE", fact.schema()) ? fact.detail() : null;
            if (text != null && fact.kind() != Fact.Kind.VIEW) {
                if (!originals.containsKey(text)) {
                    originals.put(text, original(text, listed.showCreate, statement));
                }
                text = originals.get(text);
            }
            facts.add(new Fact(fact.kind(), fact.name(), "", "", text, fact.mode()));
        }
        return facts;
    }

    private static List<Listed> list(Statement statement) throws SQLException {
        List<Listed> all = new ArrayList<>();
        for (String query : QUERIES) {
            try (ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    String name = quoted(rows.getString(3)) + "." + quoted(rows.getString(8));
                    all.add(new Listed(Fact.of(rows), "show create " + rows.getString(7) + " " + name));
                }
            }
        }
        return all;
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** A listed body has lost the escapes in its texts, so only its part before the first quote can be trusted. */
    private static @Nullable String original(String body, String showCreate, Statement statement) throws SQLException {
        Matcher quote = QUOTE.matcher(body);
        if (!quote.find()) {
            return body;
        }
        try (ResultSet row = statement.executeQuery(showCreate)) {
            String whole = row.next() ? String.valueOf(row.getString(3)) : "";
            int start = whole.indexOf(body.substring(0, quote.end()));
            return start < 0 ? null : whole.substring(start);
        }
    }
}
