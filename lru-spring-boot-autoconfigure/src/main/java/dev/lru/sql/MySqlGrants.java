package dev.lru.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The privileges that a MySQL or MariaDB user has on whole schemas, with those of the active roles. */
final class MySqlGrants {

    private static final Pattern LINE =
            Pattern.compile("^(GRANT|REVOKE) (.+?) ON (?:\\*|[`\"]?(.+?)[`\"]?)\\.\\* (?:TO|FROM) ");
    private static final Pattern PIECE = Pattern.compile("\\\\?(.)");

    private final List<String> global = new ArrayList<>();
    private final Map<String, List<String>> byPattern = new HashMap<>();
    private final Map<String, List<String>> revokedBySchema = new HashMap<>();
    private final Map<List<String>, Boolean> answers = new HashMap<>();

    MySqlGrants(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery("show grants")) {
            while (rows.next()) {
                Matcher line = LINE.matcher(rows.getString(1));
                if (line.find()) {
                    Map<String, List<String>> bySchema = line.group(1).equals("GRANT") ? byPattern : revokedBySchema;
                    List<String> privileges = line.group(3) == null
                            ? global
                            : bySchema.computeIfAbsent(line.group(3), same -> new ArrayList<>());
                    privileges.addAll(Arrays.asList(line.group(2).split(", ")));
                }
            }
        }
    }

    boolean has(String privilege, String schema) {
        return answers.computeIfAbsent(List.of(privilege, schema), same -> isGranted(privilege, schema));
    }

    /** Of several patterns that match a schema, the server applies only one. */
    private boolean isGranted(String privilege, String schema) {
        List<List<String>> matching = byPattern.entrySet().stream()
                .filter(grant -> matches(grant.getKey(), schema))
                .map(Map.Entry::getValue)
                .toList();
        return (includes(global, privilege) && !includes(revokedBySchema.getOrDefault(schema, List.of()), privilege))
                || (!matching.isEmpty() && matching.stream().allMatch(granted -> includes(granted, privilege)));
    }

    private static boolean includes(List<String> privileges, String privilege) {
        return privileges.contains(privilege) || privileges.contains("ALL PRIVILEGES");
    }

    private static boolean matches(String like, String schema) {
        return schema.matches(PIECE.matcher(like).replaceAll(piece -> switch (piece.group()) {
            case "%" -> ".*";
            case "_" -> ".";
            default -> Matcher.quoteReplacement(Pattern.quote(piece.group(1)));
        }));
    }
}
