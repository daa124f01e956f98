// Package rbac names rights, and evaluates roles and bindings as the API server's RBAC authorizer would.
package rbac

import "strings"

// Anonymous is the user of a request with no credential.
const Anonymous = "system:anonymous"

const accountPrefix = "system:serviceaccount:"

// Right is something that a user may or may not do.
type Right struct {
	// User is Anonymous or comes from Account.User.
	User        string
	Verb        string
	Group       string
	Resource    string
	Subresource string
	// An empty Namespace or Name means all of them.
	Namespace string
	Name      string
}

// Account is a ServiceAccount.
type Account struct {
	Namespace string
	Name      string
}

// User is the name that the account authenticates as.
func (a Account) User() string {
	return accountPrefix + a.Namespace + ":" + a.Name
}

// AccountOf is the inverse of Account.User.
func AccountOf(user string) (Account, bool) {
	rest, isAccount := strings.CutPrefix(user, accountPrefix)
	namespace, name, hasName := strings.Cut(rest, ":")
	return Account{Namespace: namespace, Name: name}, isAccount && hasName
}

// Groups are those that authentication gives the user; a review without them misses group bindings.
func (r Right) Groups() []string {
	if account, ok := AccountOf(r.User); ok {
		return []string{"system:serviceaccounts", "system:serviceaccounts:" + account.Namespace, "system:authenticated"}
	}
	return []string{"system:unauthenticated"}
}
