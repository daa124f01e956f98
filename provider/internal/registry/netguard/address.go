package netguard

import (
	"net/netip"
	"strings"
)

// Local says whether "host[:port]" names the machine that uses it. To a pod, that is its node.
func Local(hostport string) bool {
	name := hostname(hostport)
	if addr, err := netip.ParseAddr(name); err == nil {
		return addr.Unmap().IsLoopback() || addr.Unmap().IsUnspecified()
	}
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || name == "localhost.localdomain"
}

// whyNameRefused says why a host is refused whatever it resolves to, or "" if it is not.
func whyNameRefused(name string) string {
	if addr, err := netip.ParseAddr(name); err == nil {
		return whyAddressRefused(addr)
	}
	switch name {
	case "metadata", "metadata.google.internal", "metadata.goog", "instance-data", "instance-data.ec2.internal",
		"metadata.tencentyun.com", "metadata.platformequinix.com", "api.metadata.cloud.ibm.com":
		return kindMetadata
	}
	if Local(name) {
		return kindLoopback
	}
	// A proxy or libc may read "2130706433", "0x7f.1" or "127.1" as an address.
	last := name[strings.LastIndexByte(name, '.')+1:]
	if hex, ok := strings.CutPrefix(last, "0x"); strings.Trim(last, "0123456789") == "" || ok && strings.Trim(hex, "0123456789abcdef") == "" {
		return "a malformed address"
	}
	return ""
}

const (
	kindLoopback = "a loopback address"
	kindMetadata = "a cloud metadata address"
)

// whyAddressRefused says why an address is refused, or "" if it is not. Private ranges are
// allowed, since that is where company registries are.
func whyAddressRefused(addr netip.Addr) string {
	addr = addr.Unmap().WithZone("")
	switch {
	case isMetadata(addr):
		return kindMetadata
	case addr.IsLoopback():
		return kindLoopback
	case addr.IsLinkLocalUnicast():
		return "a link-local address"
	case !addr.IsGlobalUnicast(), addr.Is4() && addr.As4()[0] == 0:
		return "an unspecified or multicast address"
	}
	if inner, ok := embeddedIPv4(addr); ok {
		return whyAddressRefused(inner)
	}
	return ""
}

// isMetadata lists the services that are outside the link-local ranges, and the best-known one.
func isMetadata(addr netip.Addr) bool {
	switch addr.String() {
	case "169.254.169.254",
		"168.63.129.16",                     // Azure
		"100.100.100.200",                   // Alibaba
		"192.0.0.192", "fd00:c1::a9fe:a9fe", // Oracle
		"fd20:ce::254",      // Google
		"fd00:a9fe:a9fe::1", // Akamai
		"fd00:42::42":       // Scaleway
		return true
	}
	return within(addr, "fd00:ec2::/32") // AWS
}

// embeddedIPv4 returns the IPv4 address that a gateway would turn an IPv6 one into.
func embeddedIPv4(addr netip.Addr) (netip.Addr, bool) {
	b := addr.As16()
	switch {
	case within(addr, "64:ff9b:1::/48") && [5]byte(b[11:]) == [5]byte{}: // NAT64 with a /48 prefix
		return netip.AddrFrom4([4]byte{b[6], b[7], b[9], b[10]}), true
	case within(addr, "64:ff9b:1::/48") && [4]byte(b[12:]) == [4]byte{}: // NAT64 with a /56 prefix
		return netip.AddrFrom4([4]byte{b[7], b[9], b[10], b[11]}), true
	case within(addr, "64:ff9b:1::/48") && [3]byte(b[13:]) == [3]byte{}: // NAT64 with a /64 prefix
		return netip.AddrFrom4([4]byte(b[9:13])), true
	case within(addr, "64:ff9b::/96"), within(addr, "64:ff9b:1::/48"), within(addr, "::/96"), within(addr, "::ffff:0:0:0/96"):
		return netip.AddrFrom4([4]byte(b[12:])), true
	case within(addr, "2002::/16"): // 6to4
		return netip.AddrFrom4([4]byte(b[2:6])), true
	}
	return netip.Addr{}, false
}

func within(addr netip.Addr, prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) }
