import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.io.fs.FileUtils;

/** The server behind scripts/neo4j. Its arguments are a port and, optionally, a folder to keep the data in. */
public class ThrowawayNeo4j {
    public static void main(String[] arguments) throws Exception {
        boolean keep = arguments.length > 1;
        Path home = keep ? Path.of(arguments[1]).toAbsolutePath() : Files.createTempDirectory("mathkb-neo4j-");
        String password = System.getenv().getOrDefault("MATHKB_TEST_NEO4J_PASSWORD", "");
        var address = new SocketAddress("127.0.0.1", Integer.parseInt(arguments[0]));
        // From a file, since older versions have no constant for this setting.
        String cypher = System.getenv().getOrDefault("MATHKB_TEST_NEO4J_CYPHER", "");
        Path settings = Files.createDirectories(home).resolve("neo4j.conf");
        String language = cypher.isEmpty() ? "" : "db.query.default_language=CYPHER_" + cypher + "\n";
        Files.writeString(settings, language + System.getenv().getOrDefault("MATHKB_TEST_NEO4J_SETTINGS", ""));
        var builder = new DatabaseManagementServiceBuilder(home)
                .loadPropertiesFromFile(settings)
                .setConfig(BoltConnector.enabled, true)
                .setConfig(BoltConnector.listen_address, address)
                .setConfig(BoltConnector.advertised_address, address)
                .setConfig(GraphDatabaseSettings.pagecache_memory, 512L << 20)
                .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
                .setConfig(GraphDatabaseSettings.auth_enabled, !password.isEmpty())
                .setConfig(GraphDatabaseSettings.udc_enabled, false);

        var started = new CompletableFuture<Runnable>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            started.join().run();
            if (!keep) {
                delete(home);
            }
        }));
        // A test run that is killed must not leave its server behind.
        Optional.ofNullable(System.getenv("MATHKB_TEST_PARENT"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .ifPresent(parent -> parent.onExit().thenRun(() -> System.exit(0)));
        try {
            var server = builder.build();
            started.complete(server::shutdown);
            if (!password.isEmpty()) {
                server.database("system").executeTransactionally(
                        "CREATE OR REPLACE USER neo4j SET PASSWORD $password CHANGE NOT REQUIRED",
                        Map.of("password", password));
            }
        } catch (RuntimeException failure) {
            started.complete(() -> {});
            failure.printStackTrace();
            System.exit(1);
        }
        System.out.println("Neo4j is ready at bolt://127.0.0.1:" + arguments[0]);
        Thread.currentThread().join();
    }

    private static void delete(Path folder) {
        try {
            FileUtils.deleteDirectory(folder);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
