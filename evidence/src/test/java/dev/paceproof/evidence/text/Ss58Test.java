package dev.paceproof.evidence.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Ss58Test {
    /** The addresses are those that {@code ss58_encode} of the Python package bittensor 11.3.11 gives. */
    @ParameterizedTest
    @CsvSource({
        "0000000000000000000000000000000000000000000000000000000000000000, 5C4hrfjw9DjXZTzV3MwzrrAr9P1MJhSrvWGWqi1eSuyUpnhM",
        "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff, 5HrN7fHLXWcFiXPwwtq2EkSGns9eMt5P7SpeTPewumZy6ftb",
        "d43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d, 5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a, 5Gw54ghuAHodDGAS91DUxqvKa6PeT9bhDdns3ztBupY8pSyn"
    })
    void anAddressIsBittensors(String hex, String address) {
        assertThat(Ss58.address("ed25519:" + hex)).isEqualTo(address);
        assertThat(Ss58.publicKey(address)).contains("ed25519:" + hex);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQZ",
                "15oF4uVJwmo4TdGW7VfQxNLavjCXviqxT9S1MgbjMNHr6Sp5",
                "5zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz",
                "511111111111111111111111111111111111111111111111"
            })
    void aTypoOrAnotherNetworkIsNoKey(String text) {
        assertThat(Ss58.publicKey(text)).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void everyKeyComesBack(@ForAll @Size(32) byte[] bytes) {
        String key = "ed25519:" + HexFormat.of().formatHex(bytes);
        assertThat(Ss58.publicKey(Ss58.address(key))).contains(key);
    }
}
