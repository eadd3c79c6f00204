package dev.lru.autoconfigure;

import java.util.Set;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings of the endpoint, beside those that Boot gives every endpoint.
 *
 * @param showKeys When to list keys and explain why one is gone. Values are never shown.
 * @param roles Roles that may see keys under "when-authorized". When empty, every authenticated user may.
 */
@ConfigurationProperties(LruEndpointProperties.PREFIX)
record LruEndpointProperties(
        @DefaultValue("never") Show showKeys, @DefaultValue Set<String> roles) {

    static final String PREFIX = "management.endpoint.lru";
}
