package dev.lru.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the metadata that IDEs read to the settings that start-up accepts. */
class PropertyMetadataTest {

    private final Map<String, JsonNode> described = new HashMap<>();

    @BeforeEach
    void readTheGeneratedMetadata() throws IOException {
        URL classes = LruProperties.class.getProtectionDomain().getCodeSource().getLocation();
        new ObjectMapper()
                .readTree(new URL(classes, "META-INF/spring-configuration-metadata.json"))
                .get("properties")
                .forEach(property -> described.put(property.get("name").asText(), property));
        described.keySet().removeIf(name -> !name.startsWith("lru."));
    }

    @Test
    void describesEverySettingAndNoOther() {
        assertThat(described.remove("lru.caches").get("type").asText()).contains(CacheSettings.class.getName());
        assertThat(described.keySet())
                .containsExactlyInAnyOrderElementsOf(SettingName.candidates("").stream()
                        .map(SettingName::toString)
                        .toList());
        assertThat(described.values()).allMatch(property -> property.hasNonNull("description"));
    }
}
