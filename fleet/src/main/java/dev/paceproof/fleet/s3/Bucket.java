package dev.paceproof.fleet.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.engine.download.Connections;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProcessCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.ProxyConfiguration;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** An installation's part of a bucket. It has two prefixes, so that a worker's key can be held to one of them. */
public final class Bucket implements AutoCloseable {
    private static final Pattern URL =
            Pattern.compile("(?i:s3://)?([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[\\w.-]+){0,8})/?");

    private final S3Client client;
    private final String name;
    private final String prefix;
    private final boolean renewsKeys;

    /** With no endpoint it is Amazon's. The keys come from the environment, or from a command that it names, and no other host is asked for any. */
    public Bucket(Value url, @Nullable URI endpoint, Map<String, String> environment) {
        Matcher parts = URL.matcher(url.text().strip());
        if (!parts.matches()) {
            throw url.error("must be s3://BUCKET or s3://BUCKET/PREFIX. The store's address goes in --s3-endpoint.");
        }
        name = parts.group(1);
        prefix = (parts.group(2) + "/").substring(1);
        Optional<String> renewer = variable(environment, "PACEPROOF_S3_CREDENTIALS");
        renewsKeys = renewer.isPresent();
        ProxyConfiguration.Builder proxy =
                ProxyConfiguration.builder().useSystemPropertyValues(false).useEnvironmentVariablesValues(false);
        new Connections(environment)
                .proxyOffThisHost(endpoint != null ? endpoint : URI.create("https://" + name + ".s3.amazonaws.com"))
                .ifPresent(address -> {
                    proxy.endpoint(URI.create(
                            "http://" + address.getHost() + ":" + (address.getPort() < 0 ? 80 : address.getPort())));
                    Optional.ofNullable(address.getUserInfo())
                            .map(login -> (login + ":").split(":", -1))
                            .ifPresent(login -> proxy.username(login[0]).password(login[1]));
                });
        S3ClientBuilder builder = S3Client.builder()
                .defaultsMode(DefaultsMode.LEGACY)
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(5))
                        .proxyConfiguration(proxy.build()))
                .credentialsProvider(renewer.<AwsCredentialsProvider>map(command -> ProcessCredentialsProvider.builder()
                                .command(List.of("/bin/sh", "-c", command))
                                .build())
                        .orElseGet(() -> StaticCredentialsProvider.create(keys(environment))))
                .region(Region.of(variable(environment, "AWS_REGION")
                        .or(() -> variable(environment, "AWS_DEFAULT_REGION"))
                        .orElse("us-east-1")))
                // Not every store knows the newer checksums, and a blob's name is its own.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        client =
                (endpoint == null ? builder : builder.endpointOverride(endpoint).forcePathStyle(true)).build();
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    private static AwsCredentials keys(Map<String, String> environment) {
        List<String> pair = Stream.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
                .map(each -> variable(environment, each)
                        .orElseThrow(() ->
                                new InputException("--s3 needs the variable " + each + ". Set it to the store's key.")))
                .toList();
        return variable(environment, "AWS_SESSION_TOKEN")
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(pair.getFirst(), pair.getLast(), token))
                .orElseGet(() -> AwsBasicCredentials.create(pair.getFirst(), pair.getLast()));
    }

    /** What the server keeps for good. */
    public BlobStore blobs() {
        return tried("blobs/");
    }

    /** What passes between the server and its workers. Nothing in it is needed once its work has ended. */
    public BlobStore exchange() {
        return tried("exchange/");
    }

    /** A wrong key or name is found now, and not after the first hours of work. */
    private BlobStore tried(String folder) {
        BlobStore store = new S3BlobStore(client, name, prefix + folder, renewsKeys);
        try {
            store.get(store.put(S3BlobStore.PROBE.getBytes(UTF_8)));
            return store;
        } catch (IOException | Unavailable e) {
            throw new InputException(
                    "s3://" + name + "/" + prefix + folder + " cannot be written and read. " + e.getMessage()
                            + ". Check that the bucket exists, --s3-endpoint, AWS_REGION and the keys.",
                    e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
