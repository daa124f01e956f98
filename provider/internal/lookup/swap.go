package lookup

import (
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/facts"
)

// swapAccount returns the key as it will be once an installed operator has replaced the head's account.
func (s *scope) swapAccount(ctx context.Context, key facts.Key) (facts.Key, facts.Swapper) {
	swapper := s.swapper(ctx, key.HeadAccounts)
	if swapper == "" {
		return key, ""
	}
	displaced, names := accountOf(key), key.HeadAccounts[swapper]
	key.Account, key.NewAccount = "", true
	if len(names) > 0 {
		key.Account = names[max(0, slices.IndexFunc(names, func(name string) bool {
			return s.readAccount(ctx, key.Namespace, name).State == facts.Present
		}))]
	}
	if displaced != "" && !slices.Contains(names, displaced) {
		key.OtherAccounts = append([]string{displaced}, key.OtherAccounts...)
	}
	return key, swapper
}

func (s *scope) swapper(ctx context.Context, among map[facts.Swapper][]string) facts.Swapper {
	if _, asked := among[facts.SwapperOpenShiftAI]; asked {
		if fork, _ := s.hasFork(ctx); fork {
			return facts.SwapperOpenShiftAI
		}
	}
	if _, asked := among[facts.SwapperCodeFlare]; asked {
		if codeFlare, _ := s.codeFlare(ctx); codeFlare != nil && codeFlare.OAuth {
			return facts.SwapperCodeFlare
		}
	}
	return ""
}
