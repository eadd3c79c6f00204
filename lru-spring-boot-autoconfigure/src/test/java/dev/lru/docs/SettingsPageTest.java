package dev.lru.docs;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the tables of the settings page to the metadata that IDEs show. */
class SettingsPageTest {

    private static final Pattern ROW = Pattern.compile("(?m)^\\| `((?:lru|management)\\.[^`]+)` \\|([^|]*)\\|");

    private static Map<String, String> defaultsOnThePage;
    private static Map<String, JsonNode> metadata;

    @BeforeAll
    static void readBoth() throws IOException {
        defaultsOnThePage = ROW.matcher(Files.readString(Page.ROOT.resolve("docs/settings.md")))
                .results()
                .collect(toMap(row -> row.group(1), row -> row.group(2)));
        metadata = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile())
                .get("properties")
                .valueStream()
                .filter(property -> !property.has("deprecation"))
                // Boot's processor adds this to every endpoint.
                .filter(property -> !property.get("name").asText().endsWith(".cache.time-to-live"))
                .collect(toMap(property -> property.get("name").asText(), property -> property));
    }

    @Test
    void listsExactlyTheSettingsThatExist() {
        assertThat(defaultsOnThePage.keySet()).isNotEmpty().containsExactlyInAnyOrderElementsOf(metadata.keySet());
    }

    @Test
    void givesTheSameDefaults() {
        assertThat(metadata.values())
                .filteredOn(property -> property.has("defaultValue"))
                .isNotEmpty()
                .allSatisfy(property -> assertThat(lettersAndDigits(
                                defaultsOnThePage.get(property.get("name").asText())))
                        .isEqualToIgnoringCase(
                                lettersAndDigits(property.get("defaultValue").asText())));
    }

    private static String lettersAndDigits(String text) {
        return text.replaceAll("[\\W_]", "");
    }
}
