package server

import (
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
)

// RepairPath, followed by the token, is where the API server calls the repair webhook.
const RepairPath = "/v1/repair/"

func webhookHandler(o *Options) http.Handler {
	observe := o.Observer.Webhook()
	repair := http.MaxBytesHandler(o.Repair, MaxBodyBytes)
	router := newRouter(o.Logger, refuseInText)
	router.POST(RepairPath+":token", func(c *gin.Context) {
		start := time.Now()
		defer func() { observe(c.Writer.Status(), time.Since(start)) }()
		if !o.Certs.ValidToken(c.Param("token")) {
			refuseInText(c, http.StatusUnauthorized, "wrong token")
			return
		}
		// Nothing further in can log what it never sees.
		c.Request.URL.Path, c.Request.URL.RawPath, c.Request.RequestURI = RepairPath, "", RepairPath
		repair.ServeHTTP(c.Writer, c.Request)
	})
	return router
}
