package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/gin-gonic/gin"
)

// refusal answers a request with an error, in the form that the listener's clients read.
type refusal func(c *gin.Context, status int, reason string)

func refuseInText(c *gin.Context, status int, reason string) {
	c.String(status, "%s\n", reason)
}

// newRouter never logs, echoes or redirects a path, because the webhook's path holds its token.
func newRouter(log *slog.Logger, refuse refusal) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.RedirectTrailingSlash = false
	router.HandleMethodNotAllowed = true
	router.NoRoute(func(c *gin.Context) { refuse(c, http.StatusNotFound, "no such path") })
	router.NoMethod(func(c *gin.Context) {
		refuse(c, http.StatusMethodNotAllowed, "use "+c.Writer.Header().Get("Allow"))
	})
	router.Use(gin.CustomRecoveryWithWriter(nil, func(c *gin.Context, cause any) {
		log.Error("handler panicked", "route", c.FullPath(), "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		c.Abort()
		refuse(c, http.StatusInternalServerError, "internal error; see raygate's log")
	}))
	return router
}
