package server

import (
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/raygate/raygate/provider/internal/server/installation"
)

func webhookHandler(o *Options) http.Handler {
	observe := o.Observer.Webhook()
	router := newRouter(o.Logger, refuseInText)
	router.POST(installation.RepairPath+":token", func(c *gin.Context) {
		start, counted := time.Now(), http.StatusInternalServerError // A panic is counted as 500.
		defer func() { observe(counted, time.Since(start)) }()
		if o.Certs.ValidToken(c.Param("token")) {
			// The token is cut from the path, so that the repair handler cannot log it.
			c.Request.URL.Path, c.Request.URL.RawPath, c.Request.RequestURI = installation.RepairPath, "", installation.RepairPath
			o.Repair.ServeHTTP(c.Writer, c.Request)
		} else {
			refuseInText(c, http.StatusUnauthorized, "wrong token")
		}
		counted = c.Writer.Status()
	})
	return router
}
