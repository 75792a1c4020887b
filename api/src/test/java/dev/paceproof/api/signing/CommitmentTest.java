package dev.paceproof.api.signing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class CommitmentTest {
    private final SigningKey key = SigningKey.generate();

    @Test
    void theSignatureCoversEveryField() {
        Commitment signed = Commitment.sign(key, "campaign", "manifest", Commitment.hashOf(new byte[1]), "title");
        assertThat(signed.verifies()).isTrue();

        ObjectNode fields = Json.MAPPER.valueToTree(signed);
        assertThat(fields.propertyNames()).hasSize(7).allSatisfy(name -> {
            String other = name.equals("public_key") ? SigningKey.generate().publicKey() : "00";
            assertThat(Json.MAPPER
                            .treeToValue(fields.deepCopy().put(name, other), Commitment.class)
                            .verifies())
                    .as(name)
                    .isFalse();
        });
    }

    @Test
    void theMessagesAreThoseThatOtherClientsSign() {
        assertThat(new Commitment("c", "m", "p", "key", "n", "t", "").message())
                .isEqualTo("paceproof commitment v1\nc\nm\np\nn\nt");
        assertThat(Commitment.readMessage("s", 7)).isEqualTo("paceproof read v1\ns\n7");
        assertThat(Commitment.uploadMessage("s", new byte[0]))
                .isEqualTo("paceproof upload v1\ns\ne3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    }

    @Test
    void aMalformedKeyOrSignatureOnlyFailsToVerify() {
        assertThat(SigningKey.verifies("ed25519:zz", "", key.sign(""))).isFalse();
        assertThat(SigningKey.verifies(key.publicKey(), "", "not hex")).isFalse();
        assertThat(SigningKey.verifies(null, "", null)).isFalse();
    }

    @Test
    void aKeyFileIsReadBackUnlessItsHalvesDoNotMatch(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("key.json"), key.fileText());
        assertThat(SigningKey.read(file).sign("text")).isEqualTo(key.sign("text"));

        Files.writeString(
                file,
                key.fileText().replace(key.publicKey(), SigningKey.generate().publicKey()));
        assertThatThrownBy(() -> SigningKey.read(file))
                .isInstanceOf(InputException.class)
                .hasNoCause();
    }
}
